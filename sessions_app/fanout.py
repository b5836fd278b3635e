"""Tells open screens that something changed, and only once it is on disk."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db import transaction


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
    for listener in _listeners:
        transaction.on_commit(partial(listener, Change(session_id, table, answers)))
