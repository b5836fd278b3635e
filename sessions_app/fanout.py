"""Tells open screens that something changed, and only once it is on disk."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F, OuterRef, Subquery

from sessions_app.models import Entry, Pulse, Table


class Change(NamedTuple):
    session_id: UUID
    table: int | None = None  # set when nothing changed but that table's log
    # Set when only answers changed, or who is online: the facilitator's concern, and that table's.
    answers: bool = False


_listeners: list[Callable[[Change], None]] = []


def listen(listener: Callable[[Change], None]) -> None:
    """The listener is called on the thread that made the change, so it must be quick."""
    _listeners.append(listener)


def announce(session_id: UUID, table: int | None = None, *, answers: bool = False) -> None:
    if settings.SCALED and (answers or table is None):
        counter = "answers" if answers else "changes"
        Pulse.objects.filter(session=session_id).update(**{counter: F(counter) + 1})
    transaction.on_commit(partial(tell, Change(session_id, table, answers)))


def tell(change: Change) -> None:
    """At once, for what is not in the database or is there already."""
    for listener in _listeners:
        listener(change)


def progress(session_ids: Collection[UUID]) -> dict[Change, int]:
    """A number for each kind of change, which grows with it: how one that went untold is found."""
    last_line = Entry.objects.filter(table=OuterRef("pk")).order_by("-number").values("number")[:1]
    rows = Table.objects.filter(session__in=session_ids).values_list(
        "session",
        "number",
        Subquery(last_line),
        "session__pulse__changes",
        "session__pulse__answers",
    )
    found = {}
    for session_id, table, line, changes, answers in rows:
        found[Change(session_id)] = changes
        found[Change(session_id, table)] = line
        found[Change(session_id, table, answers=True)] = answers
    return found
