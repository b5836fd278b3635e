"""Writes the audit trail. It takes ids, so no name or text can get in."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from people.models import Action, AuditEntry, AuditLink, Group, Organisation, Staff

ONE_VISIT = timedelta(minutes=5)
# What a reload or an autosave repeats. Anything else is a deed, and is entered every time.
REPEATING = {
    Action.GROUP_READ, Action.SESSION_RUN, Action.SESSION_READ, Action.SESSION_CHANGE,
    Action.CLIENT_READ, Action.CLIENT_CHANGE, Action.NOTE_READ, Action.NOTE_CHANGE,
    Action.FOLLOW_UP_READ, Action.FOLLOW_UP_CHANGE, Action.CONCERN_READ, Action.REVIEW_READ,
    Action.AUDIT_READ,
}  # fmt: skip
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
    with transaction.atomic(savepoint=False):
        entry = AuditEntry.objects.create(
            organisation_id=staff.organisation_id if staff else actor.pk,
            staff=staff,
            action=action,
            subject=str(subject or ""),
            sealed=sealed,
        )
        AuditLink.objects.bulk_create(AuditLink(entry=entry, student=pk) for pk in set(students))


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


def record_change(actor: Staff, group: Group, students: Iterable[UUID] = ()) -> None:
    if not group.practice:
        record(actor, Action.GROUP_CHANGE, group.pk, students, sealed=group.is_therapy)
