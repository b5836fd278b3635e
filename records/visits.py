"""Attendance in real minutes, and the draft note that waits after each sitting."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief import leading
from debrief.planning import debrief_of
from people.groups import get_group
from people.models import Action, Group, Staff
from people.refusals import Invalid
from people.text import clean_name
from records.caseload import caseload, record, take_on
from records.models import Client, Note, Sitting, Visit
from sessions_app import scheduling
from sessions_app.access import get_session
from sessions_app.actors import SYSTEM
from sessions_app.log import history, store
from sessions_app.models import Participant, Session, Stage
from sessions_app.planning import check_year

MOST_MINUTES = 600
MINUTE = timedelta(minutes=1)


class Attended(NamedTuple):
    starts_at: datetime
    ends_at: datetime
    minutes: int


def catch_up(actor: Staff) -> None:
    """Anything that lists notes or visits calls this first, so none is ever missing."""
    write_up_ended(Session.objects.visible_to(actor))


def write_up_ended(sessions: QuerySet[Session]) -> None:
    latest = Sitting.objects.filter(
        session=OuterRef("pk"), number=Coalesce(OuterRef("debrief__sitting"), 0), ended=True
    )
    due = Session.objects.filter(notes_due=True).order_by()
    ours = due.filter(Exists(sessions.filter(pk=OuterRef("pk"), stage=Stage.ENDED)))
    if not ours.exists():  # the usual case, which must not wait for the write lock
        return
    for session in ours.filter(~Exists(latest)):
        _write_up(session)
    ours.filter(Exists(latest)).update(notes_due=False)


def resume_debrief(actor: Staff, session_id: UUID) -> None:
    """Writes the last sitting up first, since the next one changes who is marked as here."""
    catch_up(actor)
    leading.resume(actor, session_id)


def get_sitting(actor: Staff, sitting_id: UUID) -> Sitting:
    catch_up(actor)
    mine = Sitting.objects.filter(group__in=Group.objects.visible_to(actor), ended=True)
    sitting = get_object_or_404(mine, pk=sitting_id)
    for visit in sitting.visits.select_related("client"):
        record(actor, Action.NOTE_READ, visit.client, visit.pk)
    return sitting


def get_visit(actor: Staff, visit_id: UUID) -> Visit:
    return get_object_or_404(Visit, client__therapist=actor, sitting__ended=True, pk=visit_id)


def visit_now(session: Session, client: Client) -> Visit:
    sitting = _sitting(session, debrief_of(session).sitting)
    so_far = dict.fromkeys(("starts_at", "ends_at"), timezone.now())
    return sitting.visits.get_or_create(client=client, defaults=so_far)[0]


@transaction.atomic
def log_on_paper(
    actor: Staff,
    *,
    group: UUID,
    title: str,
    starts_at: datetime,
    minutes: Mapping[UUID, int],
    instead_of: UUID | None = None,
) -> Sitting:
    """`minutes` is by client; one who is left out was absent. `instead_of` is then cancelled."""
    found = get_group(actor, group)
    clients = list(caseload(actor).filter(student__groups=found))
    check_year(starts_at, "starts_at")
    if starts_at > timezone.now():
        raise Invalid(_("That is still to come. Check the date."), "starts_at")
    if not found.is_therapy or set(minutes) - {client.pk for client in clients}:
        raise Invalid(_("Give minutes for the clients of one therapy group."), "minutes")
    if not any(minutes.values()):
        raise Invalid(_("Give the minutes of at least one client."), "minutes")
    if found.sittings.filter(starts_at=starts_at).exists():
        raise Invalid(_("This group already has a session logged at that time."), "starts_at")
    if instead_of:
        scheduling.cancel(actor, instead_of)
    sitting = found.sittings.create(title=clean_name(title, 200, "title"), starts_at=starts_at)
    sitting.shared = _("Played “%s” on paper.") % sitting.title
    for client in clients:
        record(actor, Action.CLIENT_CHANGE, client)
    spent = {client: checked_minutes(minutes.get(client.pk, 0)) for client in clients}
    _finish(sitting, {c: Attended(starts_at, starts_at + n * MINUTE, n) for c, n in spent.items()})
    return sitting


def checked_minutes(minutes: int) -> int:
    if not 0 <= minutes <= MOST_MINUTES:
        raise Invalid(_("Give from 0 to %d minutes.") % MOST_MINUTES, "minutes")
    return minutes


def draft_for(visit: Visit) -> None:
    """In whichever format the therapist last signed."""
    signed = Note.objects.visible_to(visit.client.therapist).exclude(signed_at=None)
    usual = signed.order_by("signed_at").values_list("format", flat=True).last()
    Note.objects.get_or_create(visit=visit, defaults={"format": usual or Note.Format.DAP})


def _sitting(session: Session, number: int) -> Sitting:
    about = {"group": session.group, "title": session.title, "starts_at": timezone.now()}
    return session.sittings.get_or_create(number=number, defaults=about)[0]


@transaction.atomic
def _write_up(session: Session) -> None:
    session = get_session(SYSTEM, session.pk, lock=True)
    people = list(session.participants.select_related("student"))
    take_on(session.facilitator, (person.student for person in people))
    clients = {client.student_id: client for client in session.facilitator.clients.all()}
    facts = {
        "title": session.title,
        "game": session.lesson.title,
        "framework": debrief_of(session).framework,
    }
    for number, (start, end) in enumerate(history.sittings(store.tables_of(session)[0])):
        sitting = _sitting(session, number)
        if sitting.ended:
            continue
        played = _("Role-played “%(title)s” (%(game)s), then debriefed it (%(framework)s).")
        resumed = _("Continued the debrief (%(framework)s) of the role-play “%(title)s”.")
        sitting.starts_at, sitting.shared = start, (resumed if number else played) % facts
        _finish(sitting, {clients[p.student_id]: _attended(p, start, end) for p in people})


def _attended(person: Participant, start: datetime, end: datetime) -> Attended:
    came, went = max(start, person.arrived_at or start), min(end, person.left_at or end)
    if person.absent or went < came:
        return Attended(start, start, 0)
    return Attended(came, went, max(round((went - came - person.away) / MINUTE), 1))


def _finish(sitting: Sitting, times: Mapping[Client, Attended]) -> None:
    sitting.ended = True
    sitting.save()
    for client, attended in times.items():
        visit = sitting.visits.update_or_create(client=client, defaults=attended._asdict())[0]
        if visit.minutes:
            draft_for(visit)
