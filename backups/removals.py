"""Who has been erased or shut out, kept outside the database so that a restore can't undo it.

It holds ids and digests, and no name or address.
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
SHUTTING_OUT = {Action.DEACTIVATE, Action.REACTIVATE, Action.TOKEN_REVOKE, Action.PASSWORD}


class Account(Struct):
    marks: set[str]
    active: bool
    epoch: int
    tokens: set[str]  # those that still worked when it was seen
    seen: datetime


class Removals(Struct):
    students: set[UUID] = set()
    erased_at: datetime | None = None
    accounts: list[Account] = []

    def account_with(self, marks: set[str]) -> Account | None:
        return next((each for each in self.accounts if not each.marks.isdisjoint(marks)), None)

    def learn(self, other: "Removals") -> None:
        self.students |= other.students
        self.erased_at = max(filter(None, (self.erased_at, other.erased_at)), default=None)
        marked = {mark: each for each in self.accounts for mark in each.marks}
        for account in other.accounts:
            known = next((marked[mark] for mark in sorted(account.marks) if mark in marked), None)
            if known is None:
                self.accounts.append(account)
                continue
            known.marks |= account.marks
            if account.epoch > known.epoch:
                known.active, known.epoch = account.active, account.epoch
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
    """
    first = AuditEntry.objects.filter(staff=OuterRef("pk")).order_by("at").values("at")[:1]
    rows = Staff.objects.filter(**which).annotate(first=Subquery(first))
    return {
        pk: {digest(pk, email), *([digest(pk, at.timestamp())] if at else [])}
        for pk, email, at in rows.values_list("pk", "email", "first")
    }


def accounts_now(**which: Any) -> Removals:
    """It reads only columns that every version with a trail has, so it needs no migration."""
    seen, marked, tokens = timezone.now(), marks(**which), dict[int, set[str]]()
    for owner, token in AuthToken.objects.values_list("user", "digest"):
        tokens.setdefault(owner, set()).add(digest(token))
    rows = Staff.objects.filter(**which).values_list("pk", "is_active", "epoch")
    return Removals(
        accounts=[
            Account(marked[pk], active, epoch, tokens.get(pk, set()), seen)
            for pk, active, epoch in rows
            if pk in marked
        ]
    )


def students_now() -> Removals:
    links = AuditLink.objects.filter(entry__in=AuditEntry.objects.filter(action=Action.ERASE))
    return Removals(students=set(links.values_list("student", flat=True)))


def catch_up() -> None:
    """It covers what was done before there was a record, or while it couldn't be written."""
    _note(students_now())
    _note(accounts_now())


@receiver(erased)
def _follow_erasures(student_ids: Iterable[UUID], **_: Any) -> None:
    transaction.on_commit(lambda: _note(Removals(set(student_ids), timezone.now())), robust=True)


@receiver(post_save, sender=AuditEntry)
def _follow_the_trail(instance: AuditEntry, **_: Any) -> None:
    if instance.action in SHUTTING_OUT:
        transaction.on_commit(lambda: _note(accounts_now()), robust=True)
    elif instance.action == Action.UNINVITE:
        withdrawn = accounts_now(pk=instance.subject)  # while the row is still there
        for account in withdrawn.accounts:
            account.active, account.epoch = False, account.epoch + 1
        transaction.on_commit(lambda: _note(withdrawn), robust=True)


def _note(news: Removals) -> None:
    with changed() as known:
        known.learn(news)
