"""How far each session has got, which is how a change that went untold is found."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery, UUIDField

from people.prepared import prepared
from sessions_app.models import Entry, Table


class Progress(NamedTuple):
    changes: int
    answers: int
    lines: dict[int, int]  # each table's last


def progress_of_all(session_ids: Collection[UUID] | QuerySet[Any, Any]) -> dict[UUID, Progress]:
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
