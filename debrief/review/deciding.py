"""The reviewer's queue, and their verdicts."""

from datetime import date
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief.models import Revision
from debrief.reports.document import Document
from debrief.review import redaction, submitting
from people.models import Action, Group, Role, Staff
from people.refusals import Invalid, Refused
from people.text import clean_text
from sessions_app import auditing
from sessions_app.access import get_session
from sessions_app.actors import SYSTEM
from sessions_app.calendar import within_days
from sessions_app.models import Session

THERAPY = "therapy"  # stands for all such groups, since one's name or size could point to a child


def queue(
    actor: Staff,
    *,
    staff: int | None = None,
    group: str = "",
    status: str = "",
    first_day: date | None = None,
    last_day: date | None = None,
) -> QuerySet[Revision]:
    """Each session's latest revision. Asking for approved ones also finds those since changed."""
    actor.require(Role.REVIEWER)
    if staff or group not in ("", THERAPY):
        # From the few sessions. Told the organisation too, SQLite would go through its every row.
        sessions = Session.objects.filter(group__organisation=actor.organisation_id)
        sessions = sessions.filter(facilitator=staff) if staff else sessions
        if group not in ("", THERAPY):
            sessions = sessions.filter(group__kind=Group.Kind.CLASS, group=_id(group))
        found = Revision.objects.filter(session__in=sessions)
    else:
        found = Revision.objects.visible_to(actor)
    found = found.filter(within_days(actor, "held_at", first_day, last_day))
    if status:
        found = found.filter(status=status)
    if status != Revision.Status.APPROVED:
        found = found.filter(latest=True)
    if group == THERAPY:
        found = found.filter(session__group__kind=Group.Kind.THERAPY)
    listed = Session.objects.select_related("group", "facilitator", "held_by").only(
        "group__name", "group__kind", "facilitator__name", "held_by__name"
    )
    return found.defer("content").prefetch_related(Prefetch("session", listed.order_by()))


def classes_of(actor: Staff) -> QuerySet[Group]:
    """Those that have had a report submitted."""
    actor.require(Role.REVIEWER)
    classes = actor.organisation.groups.filter(kind=Group.Kind.CLASS)
    return classes.filter(Exists(Revision.objects.filter(session__group=OuterRef("pk"))))


def get_revision(actor: Staff, revision_id: UUID) -> Revision:
    """Any change to the session is taken in first, so that nobody is shown an old one unawares."""
    revisions = Revision.objects.visible_to(actor)
    submitting.catch_up(get_object_or_404(revisions.defer("content"), pk=revision_id).session)
    return revisions.select_related("session__group", "reviewer").get(pk=revision_id)


def read(actor: Staff, revision: Revision) -> Document | None:
    """None if an erasure has overridden it."""
    auditing.record(actor, Action.REVIEW_READ, revision.session)
    return redaction.readable(revision)


def may_decide(actor: Staff, revision: Revision) -> bool:
    own = revision.session.leader == actor
    return actor.holds(Role.REVIEWER) and not (own and submitting.has_reviewer(actor))


def decide(actor: Staff, revision_id: UUID, *, approve: bool, comment: str = "") -> Revision:
    revision = get_revision(actor, revision_id)
    actor.require(Role.REVIEWER)
    if not may_decide(actor, revision):
        raise Refused(_("This is your own report, so another reviewer decides."), "own")
    comment = clean_text(comment, submitting.NOTE_LIMIT, "comment")
    if not (approve or comment):
        raise Invalid(_("Say what needs to change."), "comment")
    with transaction.atomic():
        session = get_session(SYSTEM, revision.session_id, lock=True)
        revision.refresh_from_db(fields=["status"])
        if revision.status == Revision.Status.REPLACED:
            raise Refused(_("This report has changed. Read its latest revision."), "stale")
        if revision.status != Revision.Status.WAITING:
            raise Refused(_("This revision has already been reviewed."), "decided")
        revision.status = Revision.Status.APPROVED if approve else Revision.Status.RETURNED
        revision.reviewer, revision.reviewed_at, revision.comment = actor, timezone.now(), comment
        revision.save(update_fields=["status", "reviewer", "reviewed_at", "comment"])
        auditing.record(actor, Action.APPROVE if approve else Action.RETURN, session)
    return revision


def _id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise Invalid(_("Choose one of the listed groups."), "group") from None
