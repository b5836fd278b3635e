"""Where 2d6 rolls come from: a generator handed in, or totals read off real dice."""

from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec import Struct

from games.contract import Refusal


class Roll(Struct, frozen=True, omit_defaults=True):
    seat: str
    total: int
    faces: tuple[int, ...] = ()  # unknown when a total was typed in


class Dice(Protocol):
    def roll(self, seats: Sequence[str]) -> tuple[Roll, ...]:
        """Make all of one move's rolls. Called once for every move, even with no seats."""


class ThrownDice:
    def __init__(self, randint: Callable[[int, int], int]) -> None:
        self._randint = randint

    def roll(self, seats: Sequence[str]) -> tuple[Roll, ...]:
        throws = [(self._randint(1, 6), self._randint(1, 6)) for _ in seats]
        return tuple(
            Roll(seat, sum(faces), faces) for seat, faces in zip(seats, throws, strict=True)
        )


class TypedDice:
    def __init__(self, totals: Sequence[int]) -> None:
        self._totals = totals

    def roll(self, seats: Sequence[str]) -> tuple[Roll, ...]:
        if len(self._totals) != len(seats):
            raise Refusal("dice_count", needed=len(seats), given=len(self._totals))
        if not all(2 <= total <= 12 for total in self._totals):
            raise Refusal("dice_range")
        return tuple(map(Roll, seats, self._totals))
