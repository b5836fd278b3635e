"""Private flags about a student, for teachers and therapists alike."""

from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from people import audit
from people.groups import labels_of, students_of
from people.models import Action, Staff, Student
from people.refusals import Refused
from people.text import clean_text, printable
from records.models import Client, FollowUp
from sessions_app.access import run_session
from sessions_app.actors import Actor

TEXT_LIMIT = 1_000


def still_open(actor: Staff) -> QuerySet[FollowUp]:
    found = FollowUp.objects.visible_to(actor).filter(closed_at=None)
    _record(actor, Action.FOLLOW_UP_READ, None, set(found.values_list("student", flat=True)))
    return found


def already_closed(actor: Staff) -> QuerySet[FollowUp]:
    """The latest first, until retention deletes them."""
    found = FollowUp.objects.visible_to(actor).exclude(closed_at=None)
    # Every time, or the entry for the open ones would pass for these students' too.
    if students := set(found.values_list("student", flat=True)):
        audit.record(actor, Action.FOLLOW_UP_READ, None, students, sealed=actor.has_caseload)
    return found.order_by("-closed_at", "id")


def known_to(actor: Staff) -> QuerySet[Student]:
    """A client who has left every group still has a file."""
    clients = Client.objects.filter(therapist=actor).values("student")
    return Student.objects.filter(Q(pk__in=students_of(actor)) | Q(pk__in=clients))


def labels(actor: Staff) -> dict[UUID, str]:
    """By student, for telling apart those who share a name."""
    return labels_of(actor, list(known_to(actor))) if actor.follow_ups.exists() else {}


def flag(actor: Staff, *, student: UUID, text: str = "") -> FollowUp:
    found = get_object_or_404(known_to(actor), pk=student)
    return _changed(actor.follow_ups.create(student=found, text=clean_text(text, TEXT_LIMIT)))


def flag_in_session(actor: Actor, session_id: UUID, participant_id: int) -> None:
    """One tap, with words to follow. A second tap adds nothing."""
    session = run_session(actor, session_id, lock=False)
    student = get_object_or_404(session.participants, pk=participant_id).student
    if not session.rehearsal:
        remind(session.facilitator, student, _("Flagged during “%s”.") % session.title)


def remind(owner: Staff, student: Student, text: str) -> None:
    """Several like it may be open already, since a closed one can be reopened."""
    same = owner.follow_ups.filter(student=student, text=text, closed_at=None).first()
    _changed(same or owner.follow_ups.create(student=student, text=text))


@transaction.atomic
def update(
    actor: Staff,
    follow_up_id: UUID,
    *,
    text: str | None = None,
    was: str | None = None,
    closed: bool | None = None,
) -> FollowUp:
    """What is not given stays. `was` is the text being replaced, so that none goes unseen."""
    theirs = FollowUp.objects.visible_to(actor).select_for_update(of=["self"])
    follow_up = get_object_or_404(theirs, pk=follow_up_id)
    if text is not None and (text := clean_text(text, TEXT_LIMIT)) != follow_up.text:
        if was is not None and printable(was).strip() != follow_up.text:
            message = _("This was changed elsewhere, to “%s”. Save again to replace that.")
            raise Refused(message % follow_up.text, "stale", "text")
        follow_up.text = text
        _changed(follow_up)
    if closed is not None and closed != bool(follow_up.closed_at):
        follow_up.closed_at = timezone.now() if closed else None
        _changed(follow_up, Action.FOLLOW_UP_CLOSE if closed else Action.FOLLOW_UP_REOPEN)
    follow_up.save()
    return follow_up


def _changed(follow_up: FollowUp, action: Action = Action.FOLLOW_UP_CHANGE) -> FollowUp:
    _record(follow_up.owner, action, follow_up.pk, {follow_up.student_id})
    return follow_up


def _record(actor: Staff, action: Action, subject: UUID | None, students: set[UUID]) -> None:
    """Sealed for anyone with a caseload, since which entries are sealed would itself tell."""
    if students:
        audit.record_visit(actor, action, subject, students, sealed=actor.has_caseload)
