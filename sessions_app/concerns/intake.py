"""Writes a concern down and signals it. The caller holds the session's lock."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from people import audit
from people.models import Action, Staff, Student
from sessions_app import fanout
from sessions_app.models import Concern, ConcernStep, Session

MOST_VERSIONS = 20  # any more start another concern


def line_key(table: int, line: int) -> str:
    return f"line:{table}:{line}"


def raise_concern(
    session: Session,
    key: str,
    kind: str,
    text: str,
    participants: Iterable[int],
    *,
    by: Staff | None = None,
    again: bool = False,
    **about: Any,
) -> Concern:
    """More from the same place adds to its concern, which then waits to be read again.

    With `again`, it does that even if the words are ones that it already has.
    """
    concern = session.concerns.filter(key=key).first()
    if concern and len(with_version(concern.versions, text)) > MOST_VERSIONS:
        session.concerns.filter(key=key).update(key=f"full:{concern.pk}")
        concern = None
    if new := concern is None:
        whose = {"organisation_id": session.group.organisation_id, "owner": session.facilitator}
        concern = session.concerns.create(key=key, kind=kind, **whose, **about)
    assert concern
    versions = with_version(concern.versions, text)
    graver = kind == Concern.Kind.SAFETY and concern.kind == Concern.Kind.UNKIND
    if graver:
        concern.kind, concern.topic = kind, about.get("topic", "")
    if new or again or graver or by or versions != concern.versions:
        _wait_again(concern, by)
    concern.versions, concern.answer = versions, about.get("answer") or concern.answer
    concern.save()
    concern.students.add(*students_of(participants))
    if new or by:
        record(by, Action.CONCERN_RAISE, concern)
    signal(concern)
    return concern


def students_of(participants: Iterable[int]) -> QuerySet[Student]:
    return Student.objects.filter(participations__in=participants)


def with_version(versions: list[str], text: str) -> list[str]:
    """Typing on extends a version, and deleting loses nothing."""
    if not text or any(text in version for version in versions):
        return versions
    return [*(version for version in versions if version not in text), text]


def signal(concern: Concern) -> None:
    """As an answer is, so that no student's screen is sent so much as an empty frame."""
    if concern.session_id:
        fanout.announce(concern.session_id, answers=True)


def record(staff: Staff | None, action: Action, concern: Concern) -> None:
    """Sealed, so that the trail doesn't show an admin whom it is about."""
    if concern.session and concern.session.rehearsal:
        return
    students = [student.pk for student in concern.authors]
    if staff and action == Action.CONCERN_READ:
        audit.record_visit(staff, action, concern.pk, students, sealed=True)
    else:
        audit.record(staff or concern.organisation, action, concern.pk, students, sealed=True)


def _wait_again(concern: Concern, by: Staff | None) -> None:
    if by:
        concern.steps.create(staff=by, action=ConcernStep.Action.FLAG)
    elif concern.unread_since is None or concern.lead_handled:
        concern.steps.create(action=ConcernStep.Action.AGAIN)
    concern.revision += 1
    concern.unread_since, concern.closed_at = concern.unread_since or timezone.now(), None
    concern.lead_told = concern.lead_told and not concern.lead_handled
    concern.handled = concern.lead_handled = False
