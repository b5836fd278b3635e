"""Tells open screens that something changed, and only once it is on disk."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db import connection, transaction
from django.db.models import UUIDField

from sessions_app.models import Pulse


class Change(NamedTuple):
    session_id: UUID
    table: int | None = None  # set when nothing changed but that table's log
    # Set when only answers changed, or who has joined: the facilitator's concern, and that table's.
    answers: bool = False

    @property
    def is_a_line(self) -> bool:
        return self.table is not None and not self.answers


_listeners: list[Callable[[Change], None]] = []


def listen(listener: Callable[[Change], None]) -> None:
    """The listener is called on the thread that made the change, so it must be quick."""
    _listeners.append(listener)


def announce(session_id: UUID, table: int | None = None, *, answers: bool = False) -> None:
    change = Change(session_id, table, answers)
    if not change.is_a_line:
        table_name, counter = Pulse._meta.db_table, "answers" if answers else "changes"
        with connection.cursor() as cursor:  # in SQL, as every answer and arrival does it
            cursor.execute(
                f"UPDATE {table_name} SET {counter} = {counter} + 1 WHERE session_id = %s",
                [UUIDField().get_db_prep_value(session_id, connection)],
            )
    transaction.on_commit(partial(tell, change))


def tell(change: Change) -> None:
    """At once, for what is not in the database or is there already."""
    for listener in _listeners:
        listener(change)
