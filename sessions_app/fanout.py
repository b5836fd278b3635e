"""Tells open screens that something changed, and only once it is on disk."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db import transaction


class Change(NamedTuple):
    session_id: UUID
    table: int | None = None  # set when nothing changed but that table's log
    for_staff: bool = False  # set when no student's screen shows what changed


_listeners: list[Callable[[Change], None]] = []


def listen(listener: Callable[[Change], None]) -> None:
    """The listener is called on the thread that made the change, so it must be quick."""
    _listeners.append(listener)


def announce(session_id: UUID, table: int | None = None, *, for_staff: bool = False) -> None:
    for listener in _listeners:
        transaction.on_commit(partial(listener, Change(session_id, table, for_staff)))
