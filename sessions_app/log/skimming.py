"""A log's moves in bulk, without their events."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.db.models import IntegerField, QuerySet, TextField
from django.db.models.functions import Cast

from people.prepared import prepared
from sessions_app.log import controls, folding
from sessions_app.models import Entry, Table

# Its number, its time as ISO text in UTC, its name and seat, the student or staff, its words,
# and whether those are hidden.
Skimmed = tuple[int, str, str, str, int | None, int | None, str, bool]
_words = msgspec.json.Decoder(dict[str, str])


def withdrawn_at(table: Table) -> folding.Withdrawn:
    return folding.Withdrawn(
        (number, msgspec.convert(events[0], controls.Control))
        for number, events in _controls(table.pk)
    )


def standing_moves(table: Table) -> Iterator[Skimmed]:
    moves = _moves(table.pk)  # first, so that no later hiding is missed
    later = withdrawn_at(table)
    for number, at, move, seat, student, staff, typed, caught in moves:
        if number not in later.undone:
            text = " · ".join(later.showing(number, _words.decode(typed), caught).values())
            yield number, at, move, seat, student, staff, text, number in later.hidden


@prepared(IntegerField)
def _moves(table_id: int) -> QuerySet[Any, Any]:
    # As text, since Django's own conversions would take longer than everything else.
    at, words = Cast("at", TextField()), Cast("words", TextField())
    moves = Entry.objects.filter(table=table_id).exclude(move="")
    return moves.values_list("number", at, "move", "seat", "participant", "staff", words, "caught")


@prepared(IntegerField)
def _controls(table_id: int) -> QuerySet[Any, Any]:
    return Entry.objects.filter(table=table_id, move="").values_list("number", "events")
