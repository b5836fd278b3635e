"""Writes the audit trail. It takes ids, so no name or text can get in."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db import connection, transaction
from django.utils import timezone

from people.models import Action, AuditEntry, AuditLink, Group, Organisation, Staff
from people.outages import OUTAGES

ONE_VISIT = timedelta(minutes=5)
# What a reload or an autosave repeats. Anything else is a deed, and is entered every time.
REPEATING = {
    Action.GROUP_READ, Action.SESSION_RUN, Action.SESSION_READ, Action.SESSION_CHANGE,
    Action.CLIENT_READ, Action.CLIENT_CHANGE, Action.NOTE_READ, Action.NOTE_CHANGE,
    Action.FOLLOW_UP_READ, Action.FOLLOW_UP_CHANGE, Action.CONCERN_READ, Action.REVIEW_READ,
    Action.AUDIT_READ,
}  # fmt: skip
# A full disk doesn't stop staff from reading what is already theirs. The entries wait in memory.
OWN_READS = {
    Action.GROUP_READ, Action.SESSION_READ, Action.CLIENT_READ, Action.NOTE_READ,
    Action.FOLLOW_UP_READ, Action.CONCERN_READ,
}  # fmt: skip
MOST_HELD = 10_000
held: dict[object, tuple[AuditEntry, frozenset[UUID]]] = {}
Subject = UUID | int | None


def record(
    actor: Staff | Organisation,
    action: Action,
    subject: Subject = None,
    students: Iterable[UUID] = (),
    *,
    sealed: bool = False,
) -> None:
    """An organisation stands in as the actor for what Aside, or its operator, does."""
    staff = actor if isinstance(actor, Staff) else None
    entry = AuditEntry(
        organisation_id=staff.organisation_id if staff else actor.pk,
        staff=staff,
        action=action,
        subject=str(subject or ""),
        sealed=sealed,
    )
    about = frozenset(students)
    try:
        _write(entry, about)
    except OUTAGES:
        if action not in OWN_READS or connection.in_atomic_block or len(held) >= MOST_HELD:
            raise
        held.setdefault((staff, action, subject, about), (entry, about))


def record_visit(
    actor: Staff,
    action: Action,
    subject: Subject = None,
    students: Iterable[UUID] = (),
    *,
    sealed: bool = False,
) -> None:
    """As `record`, but one entry covers five minutes of an action that is `REPEATING`."""
    recent = AuditEntry.objects.filter(
        staff=actor,
        at__gt=timezone.now() - ONE_VISIT,
        action=action,
        subject=str(subject or ""),
        sealed=sealed,
    )
    if action not in REPEATING or not recent.exists():
        record(actor, action, subject, students, sealed=sealed)


def write_held() -> None:
    """The server calls it every second while there are any. Each keeps the time of its read."""
    with suppress(*OUTAGES):
        for key, (entry, students) in list(held.items()):
            entry.pk = None  # a try that was rolled back leaves one
            _write(entry, students)
            del held[key]


def _write(entry: AuditEntry, students: frozenset[UUID]) -> None:
    with transaction.atomic(savepoint=False):
        entry.save(force_insert=True)
        AuditLink.objects.bulk_create(AuditLink(entry=entry, student=pk) for pk in students)


def record_change(actor: Staff, group: Group, students: Iterable[UUID] = ()) -> None:
    if not group.practice:
        record(actor, Action.GROUP_CHANGE, group.pk, students, sealed=group.is_therapy)
