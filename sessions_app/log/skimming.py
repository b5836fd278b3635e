"""A log's moves in bulk, without their events."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.db.models import IntegerField, QuerySet, TextField
from django.db.models.functions import Cast

from people.prepared import prepared
from sessions_app.log import controls, folding
from sessions_app.models import Entry, Table

# Its number, its time as ISO text in UTC, its name and seat, the student or staff, and its words.
Skimmed = tuple[int, str, str, str, int | None, int | None, str]
_words = msgspec.json.Decoder(dict[str, str])


def withdrawn_at(table: Table) -> tuple[set[int], set[int]]:
    return folding.withdrawn(
        (number, msgspec.convert(events[0], controls.Control))
        for number, events in _controls(table.pk)
    )


def standing_moves(table: Table) -> Iterator[Skimmed]:
    moves = _moves(table.pk)  # first, so that no later hiding is missed
    undone, hidden = withdrawn_at(table)
    for number, at, move, seat, student, staff, typed in moves:
        if number not in undone:
            words = _words.decode(typed)
            text = " · ".join((folding.masked(words) if number in hidden else words).values())
            yield number, at, move, seat, student, staff, text


@prepared(IntegerField)
def _moves(table_id: int) -> QuerySet[Any, Any]:
    # As text, since Django's own conversions would take longer than everything else.
    at, words = Cast("at", TextField()), Cast("words", TextField())
    moves = Entry.objects.filter(table=table_id).exclude(move="")
    return moves.values_list("number", at, "move", "seat", "participant", "staff", words)


@prepared(IntegerField)
def _controls(table_id: int) -> QuerySet[Any, Any]:
    return Entry.objects.filter(table=table_id, move="").values_list("number", "events")
