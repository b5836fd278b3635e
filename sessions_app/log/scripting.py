"""A table's game as a script, from its first session on."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.scripts import Script
from people.models import Action
from people.refusals import Refused
from sessions_app import auditing
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.log import skimming, store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Entry, Stage, Table


def can_export(table: Snapshot) -> bool:
    return table.state is not None and (table.over or table.game.secret is None)


def export_script(actor: Actor, ref: TableRef) -> Script:
    session = run_session(actor, ref.session_id, Stage.PLAY, Stage.DEBRIEF, Stage.ENDED, lock=False)
    table = store.read(ref)
    if not can_export(table):
        raise Refused(_("A script would give the secret away, so it waits for the end."), "secret")
    auditing.record(actor, Action.SESSION_EXPORT, session)
    moves = []
    for line, name, seat, fields in _rows(Table.objects.get(pk=table.table_id)):
        move = table.game.parse({"by": seat, "move": name, **fields})
        moves.append(msgspec.to_builtins(replace(move, **table.words.get(line, {}))))
    return Script(table.lesson.game, list(table.first_seats), moves, table.options)


def _rows(table: Table) -> Iterator[tuple[int, str, str, Any]]:
    if table.previous:
        yield from _rows(table.previous)
    undone = skimming.withdrawn_at(table).undone
    moves = Entry.objects.filter(table=table).exclude(move="")
    yield from (
        r for r in moves.values_list("number", "move", "seat", "fields") if r[0] not in undone
    )
