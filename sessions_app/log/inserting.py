"""The one statement that Aside writes in SQL: through the ORM it cost a third of a whole move."""

import msgspec
from django.db import connections

from people.models import Staff
from sessions_app.actors import Actor, Paired, Player, SharedScreen
from sessions_app.log.drafting import Draft
from sessions_app.log.folding import Line
from sessions_app.models import Entry

_INSERT = f"""
    INSERT INTO {Entry._meta.db_table}
    (table_id, number, at, move, seat, events, words, fields, staff_id, participant_id, request_id)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
"""


def insert_line(
    table_id: int, line: Line, draft: Draft, actor: Actor, request_id: str | None
) -> None:
    database = connections["default"]
    at = database.ops.adapt_datetimefield_value(line.at)
    parts = [
        msgspec.json.encode(part).decode() for part in (line.events, line.words, draft.fields or {})
    ]
    with database.cursor() as cursor:
        cursor.execute(
            _INSERT,
            [
                table_id,
                line.number,
                at,
                line.move,
                draft.seat,
                *parts,
                *_author(draft.author or actor),
                request_id,
            ],
        )


def _author(actor: Actor) -> tuple[int | None, int | None]:
    match actor:
        case Staff():
            return actor.pk, None
        case SharedScreen() | Paired():
            return actor.staff_id, None
        case Player():
            return None, actor.participant_id
    return None, None
