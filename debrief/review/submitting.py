"""Sends a session's report for review, and sends it again whenever it changes."""

from uuid import UUID

from celery import shared_task
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief.models import Revision
from debrief.reports import unnaming
from debrief.reports.document import Document
from debrief.reports.packing import pack, unpack
from debrief.reports.session import report_for, session_document
from people.models import Action, Role, Staff
from people.refusals import Refused
from people.text import clean_text
from sessions_app import auditing
from sessions_app.access import get_session, run_session
from sessions_app.actors import SYSTEM
from sessions_app.models import Session, Stage

NOTE_LIMIT = 2_000
Status = Revision.Status


def has_reviewer(actor: Staff) -> bool:
    """Besides themselves. Someone who works alone is never shown the way to submit."""
    others = Staff.objects.filter(organisation=actor.organisation_id, is_active=True)
    return others.exclude(pk=actor.pk).filter(roles__icontains=Role.REVIEWER).exists()


def revisions_of(actor: Staff, session_id: UUID) -> list[Revision]:
    session = run_session(actor, session_id, lock=False)
    catch_up(session)
    return list(session.revisions.defer("content").select_related("reviewer"))


def returned_to(actor: Staff) -> QuerySet[Revision]:
    returned = Revision.objects.filter(
        organisation=actor.organisation_id, status=Status.RETURNED, latest=True
    )
    return returned.filter(session__facilitator=actor).defer("content")


def submit(actor: Staff, session_id: UUID, *, note: str = "") -> Revision:
    session = run_session(actor, session_id, Stage.ENDED, lock=False)
    if session.rehearsal:
        raise Refused(_("A rehearsal counts in no records, so it isn’t reviewed."), "rehearsal")
    note, document = clean_text(note, NOTE_LIMIT, "note"), _as_reviewed(session)
    if session.group.is_therapy:
        note = unnaming.mask_for(session.group)(note)
    with transaction.atomic():
        if not _claim(session):
            raise Refused(_("The session changed just then. Submit it again."), "stale")
        last = session.revisions.first()
        if last and last.status != Status.RETURNED and _holds(last, document):
            if last.status == Status.WAITING and note not in last.note:
                last.note = clean_text(f"{last.note}\n{note}", NOTE_LIMIT, "note")
                last.save(update_fields=["note"])
                auditing.record(actor, Action.SUBMIT, session)
            return last
        auditing.record(actor, Action.SUBMIT, session)
        return _add(session, last, document, submitted_by=actor, note=note)


@shared_task
def catch_up_all() -> None:
    waiting = Session.objects.filter(review_due=True, stage=Stage.ENDED)
    for session in list(waiting.select_related("group__organisation")):
        catch_up(session)


def catch_up(session: Session) -> None:
    """A report that was returned waits for its facilitator to finish with it."""
    if not (session.review_due and session.stage == Stage.ENDED):
        return
    wanted = session.group.organisation.reviews_everything and not session.rehearsal
    # Built outside the transaction, which would otherwise hold up every game on SQLite.
    document = _as_reviewed(session) if wanted or session.revisions.exists() else None
    with transaction.atomic():
        if not _claim(session) or document is None:
            return
        last = session.revisions.first()
        if last and _only_erased(last, session):
            last.title, last.content = document.title[:200], pack(document)
            last.save(update_fields=["title", "content"])
        elif not (last and (last.status == Status.RETURNED or _holds(last, document))):
            _add(session, last, document)


def _as_reviewed(session: Session) -> Document:
    if not session.group.is_therapy:
        return session_document(report_for(SYSTEM, session.pk))
    report = report_for(SYSTEM, session.pk, named=False)
    return session_document(replace(report, group=_("Therapy group")))


def _claim(session: Session) -> bool:
    """False if the session has changed since it was read, and what was built is out of date."""
    current = get_session(SYSTEM, session.pk, lock=True)
    if (current.stage, current.changed_at) != (Stage.ENDED, session.changed_at):
        return False
    Session.objects.filter(pk=session.pk).update(review_due=False)
    session.review_due = False
    return True


def _only_erased(revision: Revision, session: Session) -> bool:
    """Nothing else has changed since it was pinned, so its verdict stands."""
    erased, changed = revision.erased_at, session.changed_at
    return not revision.content and erased is not None and (changed is None or changed <= erased)


def _holds(revision: Revision, document: Document) -> bool:
    return bool(revision.content) and unpack(revision.content) == unpack(pack(document))


def _add(session: Session, last: Revision | None, document: Document, **more: object) -> Revision:
    session.revisions.filter(status=Status.WAITING).update(status=Status.REPLACED)
    session.revisions.update(latest=False)
    return session.revisions.create(
        organisation_id=session.group.organisation_id,
        held_at=session.held_at,
        number=last.number + 1 if last else 1,
        title=document.title[:200],
        content=pack(document),
        **more,
    )
