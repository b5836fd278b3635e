"""Written in SQL, because through the ORM it cost a third of a whole move."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from django.db import connections

from people.models import Staff
from sessions_app.actors import Actor, Paired, Player, SharedScreen
from sessions_app.log.drafting import Draft
from sessions_app.log.folding import Line
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import Entry

_INSERT = f"""
    INSERT INTO {Entry._meta.db_table}
    (table_id, number, at, move, seat, events, words, fields, caught,
     staff_id, participant_id, request_id)
    VALUES
"""
_ROW = "(%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)"


class NewLine(NamedTuple):
    before: Snapshot
    draft: Draft
    actor: Actor
    at: datetime
    request_id: str | None = None

    @property
    def line(self) -> Line:
        draft, number = self.draft, self.before.number + 1
        caught = draft.on_caught is not None
        return Line(number, self.at, draft.move, draft.events, draft.words or {}, caught)


def insert(lines: Sequence[NewLine]) -> None:
    """In one statement, so either all of them or none."""
    database = connections["default"]
    values: list[Any] = []
    for table, draft, actor, at, request_id in lines:
        values += table.table_id, table.number + 1, database.ops.adapt_datetimefield_value(at)
        values += draft.move, draft.seat
        for part in (draft.events, draft.words or {}, draft.fields or {}):
            values.append(msgspec.json.encode(part).decode())
        values += draft.on_caught is not None, *_author(draft.author or actor), request_id
    with database.cursor() as cursor:
        cursor.execute(_INSERT + ", ".join([_ROW] * len(lines)), values)


def _author(actor: Actor) -> tuple[int | None, int | None]:
    match actor:
        case Staff():
            return actor.pk, None
        case SharedScreen() | Paired():
            return actor.staff_id, None
        case Player():
            return None, actor.participant_id
    return None, None
