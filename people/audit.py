"""Writes the audit trail. It takes ids, so no name or text can get in."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from people.models import Action, AuditEntry, AuditLink, Group, Organisation, Staff

ONE_VISIT = timedelta(minutes=5)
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
    """For what repeats, such as reloads and autosaves: one entry covers five minutes of it."""
    recent = AuditEntry.objects.filter(
        staff=actor,
        at__gt=timezone.now() - ONE_VISIT,
        action=action,
        subject=str(subject or ""),
        sealed=sealed,
    )
    if not recent.exists():
        record(actor, action, subject, students, sealed=sealed)


def record_change(actor: Staff, group: Group, students: Iterable[UUID] = ()) -> None:
    if not group.practice:
        record(actor, Action.GROUP_CHANGE, group.pk, students, sealed=group.is_therapy)
