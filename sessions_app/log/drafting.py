"""A line of the log before it is written."""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from games.chance import Chance
from games.contract import SEAT_NAME, Event, Move
from people.text import clean_text
from sessions_app.actors import Actor
from sessions_app.log.snapshot import Snapshot

TEXT_LIMIT = 1_000
FIELD_LIMITS = {SEAT_NAME: 80}
GENERATOR = random.SystemRandom()


class Draft(NamedTuple):
    events: Sequence[Event]
    move: str = ""
    seat: str = ""
    words: dict[str, str] | None = None
    fields: dict[str, object] | None = None
    author: Actor | None = None  # if not whoever is appending it
    # Set if screening holds the words back. It gets the line's number, in the same transaction.
    on_caught: Callable[[int], object] | None = None


def clean_words(typed: Mapping[str, str]) -> dict[str, str]:
    return {
        field: cleaned
        for field, text in typed.items()
        if (cleaned := clean_text(text, FIELD_LIMITS.get(field, TEXT_LIMIT), field))
    }


def draft_move(snapshot: Snapshot, move: Move) -> Draft:
    words = clean_words(move.words)
    chance = Chance(move, GENERATOR, real_dice=snapshot.pace.real_dice)
    events = snapshot.game.play(snapshot.state, move, chance)
    fields = msgspec.to_builtins(replace(move, context={}, **dict.fromkeys(move.typed, "")))
    del fields["by"], fields["move"]
    return Draft(events, move.name, move.by, words, fields | chance.record)
