"""Tells open screens that something changed, and only once it is on disk."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection, transaction
from django.db.models import OuterRef, QuerySet, Subquery, UUIDField

from people.prepared import prepared
from sessions_app.models import Entry, Pulse, Table


class Change(NamedTuple):
    session_id: UUID
    table: int | None = None  # set when nothing changed but that table's log
    # Set when only answers changed, or who has joined: the facilitator's concern, and that table's.
    answers: bool = False

    @property
    def is_a_line(self) -> bool:
        return self.table is not None and not self.answers


class Progress(NamedTuple):
    """Numbers that grow with each kind of change, which is how one that went untold is found."""

    changes: int
    answers: int
    lines: dict[int, int]  # each table's last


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


def progress(session_ids: Collection[UUID] | QuerySet[Any, Any]) -> dict[UUID, Progress]:
    return _gathered(_rows(session__in=session_ids))


def progress_of(session_id: UUID) -> Progress | None:
    """None if it has not been opened, or has been deleted."""
    return _gathered(_rows_of(session_id)).get(session_id)


def _rows(**which: object) -> QuerySet[Any, Any]:
    last_line = Entry.objects.filter(table=OuterRef("pk")).order_by("-number").values("number")[:1]
    pulse = "session__pulse__changes", "session__pulse__answers"
    return Table.objects.filter(**which).values_list(
        "session", *pulse, "number", Subquery(last_line)
    )


@prepared(UUIDField)
def _rows_of(session_id: UUID) -> QuerySet[Any, Any]:
    return _rows(session=session_id)


def _gathered(rows: Iterable[Any]) -> dict[UUID, Progress]:
    found: dict[UUID, Progress] = {}
    for session_id, changes, answers, table, line in rows:
        found.setdefault(session_id, Progress(changes, answers, {})).lines[table] = line
    return found
