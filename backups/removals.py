"""Who has been erased or lost a way in, kept outside the database so that a restore can't undo it.

It holds ids, digests, roles and times, and no name or address.
"""

import hashlib
from collections.abc import Iterable
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone
from knox.models import AuthToken
from msgspec import Struct

from backups import state
from people.models import Action, AuditEntry, AuditLink, Staff
from records.oversight.erasing import erased

FILE_NAME = "removals.json"
CHANGES = {
    Action.PASSWORD, Action.ROLES, Action.IDENTITY, Action.FACTOR_ON, Action.FACTOR_OFF,
    Action.ADDRESS, Action.TRANSFER, Action.TOKEN_REVOKE,
}  # fmt: skip
FOLLOWED = {Action.DEACTIVATE, Action.REACTIVATE, *CHANGES}


class Account(Struct):
    marks: set[str]
    active: bool
    epoch: int
    tokens: set[str]  # those that still worked when it was seen
    seen: datetime
    roles: list[str] = []
    changed: dict[str, datetime] = {}  # when the trail last had each of `CHANGES`

    def changes_after(self, earlier: "Account") -> set[str]:
        return {
            action
            for action, at in self.changed.items()
            if action not in earlier.changed or at > earlier.changed[action]
        }


class Removals(Struct):
    students: set[UUID] = set()
    accounts: list[Account] = []

    def account_with(self, marks: set[str]) -> Account | None:
        return next((each for each in self.accounts if not each.marks.isdisjoint(marks)), None)

    def learn(self, other: "Removals") -> None:
        self.students |= other.students
        marked = {mark: each for each in self.accounts for mark in each.marks}
        for account in other.accounts:
            known = next((marked[mark] for mark in sorted(account.marks) if mark in marked), None)
            if known is None:
                self.accounts.append(account)
                continue
            known.marks |= account.marks
            if account.epoch > known.epoch:
                known.active, known.epoch = account.active, account.epoch
            for action in account.changes_after(known):
                known.changed[action] = account.changed[action]
                if action == Action.ROLES:
                    known.roles = account.roles
            if account.seen >= known.seen:
                known.tokens, known.seen = account.tokens, account.seen


def path() -> Path:
    return Path(settings.DATA_FOLDER) / FILE_NAME


def read(file: Path | None = None) -> Removals:
    return state.load(file or path(), Removals)


def changed() -> AbstractContextManager[Removals]:
    return state.edited(path(), Removals)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def marks(**which: Any) -> dict[int, set[str]]:
    """What tells an account from one that got the same number after a restore.

    An address can change, and someone who is only invited has done nothing yet, so either will do.
    The trail's first entry tells this installation from another that has the same person in it.
    """
    origin = AuditEntry.objects.order_by("pk").values_list("at", flat=True).first()
    here = origin and origin.timestamp()
    first = AuditEntry.objects.filter(staff=OuterRef("pk")).order_by("at").values("at")[:1]
    rows = Staff.objects.filter(**which).annotate(first=Subquery(first))
    return {
        pk: {digest(here, pk, email), *([digest(pk, at.timestamp())] if at else [])}
        for pk, email, at in rows.values_list("pk", "email", "first")
    }


def accounts_now(**which: Any) -> Removals:
    return Removals(accounts=list(accounts_by_number(**which).values()))


def accounts_by_number(**which: Any) -> dict[int, Account]:
    """It reads only columns that every version with a trail has, so it needs no migration."""
    seen, marked, tokens = timezone.now(), marks(**which), dict[int, set[str]]()
    for owner, token in AuthToken.objects.values_list("user", "digest"):
        tokens.setdefault(owner, set()).add(digest(token))
    changes = _last_changes()
    rows = Staff.objects.filter(**which).values_list("pk", "is_active", "epoch", "roles")
    return {
        pk: Account(
            marked[pk], active, epoch, tokens.get(pk, set()), seen, roles, changes.get(str(pk), {})
        )
        for pk, active, epoch, roles in rows
        if pk in marked
    }


def _last_changes() -> dict[str, dict[str, datetime]]:
    """By the number of the account that was changed: an entry's subject, or else its actor."""
    entries = AuditEntry.objects.filter(action__in=CHANGES).order_by("at")
    changes = dict[str, dict[str, datetime]]()
    for subject, actor, action, at in entries.values_list("subject", "staff", "action", "at"):
        changes.setdefault(subject or str(actor), {})[action] = at
    return changes


def students_now() -> Removals:
    links = AuditLink.objects.filter(entry__in=AuditEntry.objects.filter(action=Action.ERASE))
    return Removals(students=set(links.values_list("student", flat=True)))


def catch_up() -> None:
    """It covers what was done before there was a record, or while it couldn't be written."""
    _note(students_now())
    _note(accounts_now())


@receiver(erased)
def _follow_erasures(student_ids: Iterable[UUID], **_: Any) -> None:
    transaction.on_commit(lambda: _note(Removals(set(student_ids))), robust=True)


@receiver(post_save, sender=AuditEntry)
def _follow_the_trail(instance: AuditEntry, **_: Any) -> None:
    if instance.action in FOLLOWED:
        transaction.on_commit(lambda: _note(accounts_now()), robust=True)
    elif instance.action == Action.UNINVITE:
        withdrawn = accounts_now(pk=instance.subject)  # while the row is still there
        for account in withdrawn.accounts:
            account.active, account.epoch = False, account.epoch + 1
        transaction.on_commit(lambda: _note(withdrawn), robust=True)


def _note(news: Removals) -> None:
    with changed() as known:
        known.learn(news)
