"""Where one move's dice, coins and shuffles come from: the move itself, or a generator."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from msgspec import Struct

from games.contract import Coin, Move, Refusal

Item = TypeVar("Item")


class Generator(Protocol):
    def randint(self, a: int, b: int) -> int: ...
    def sample(self, population: Sequence[Item], k: int) -> list[Item]: ...


class Roll(Struct, frozen=True, omit_defaults=True):
    seat: str
    total: int
    faces: tuple[int, ...] = ()  # unknown when a total was typed in


class Chance:
    """With no generator, as in a script, everything is read from the move.

    With `real_dice`, dice and coins are read from it, but seats are still drawn at random.
    """

    def __init__(
        self, move: Move, generator: Generator | None = None, *, real_dice: bool = False
    ) -> None:
        self._move = move
        self._shuffler = generator
        self._thrower = None if real_dice else generator
        self._dice: list[int] = []
        self._coins: list[Coin] = []
        self._drawn: dict[str, list[str]] = {}

    @property
    def record(self) -> dict[str, object]:
        """How it all fell, as the fields that would make a script's move fall the same way."""
        thrown = {"dice": self._dice, "coins": self._coins}
        return {**{name: fell for name, fell in thrown.items() if fell}, **self._drawn}

    def roll(self, seats: Sequence[str]) -> tuple[Roll, ...]:
        if thrower := self._thrower:
            throws = [(thrower.randint(1, 6), thrower.randint(1, 6)) for _ in seats]
            rolls = tuple(map(Roll, seats, map(sum, throws), throws))
        else:
            totals = _next(self._move.dice, len(self._dice), len(seats), "dice_count")
            if not all(2 <= total <= 12 for total in totals):
                raise Refusal("dice_range")
            rolls = tuple(map(Roll, seats, totals))
        self._dice += [roll.total for roll in rolls]
        return rolls

    def toss(self, count: int) -> tuple[Coin, ...]:
        coins: tuple[Coin, ...]
        if thrower := self._thrower:
            coins = tuple("heads" if thrower.randint(0, 1) else "tails" for _ in range(count))
        else:
            coins = _next(self._move.coins, len(self._coins), count, "coin_count")
        self._coins += coins
        return coins

    def draw(self, field: str, pick: Callable[[Generator], list[str]]) -> tuple[str, ...]:
        """Seats picked at random, or those in a script's `field`. The caller checks them."""
        given = getattr(self._move, field)
        if self._shuffler is None and given is None:
            raise Refusal("not_drawn", field=field)
        self._drawn[field] = pick(self._shuffler) if self._shuffler else list(given)
        return tuple(self._drawn[field])

    def check_all_used(self) -> None:
        move = self._move
        if self._thrower and (move.dice or move.coins):
            raise Refusal("not_real_dice")
        if move.drawn is not None and (self._shuffler or not self._drawn):
            raise Refusal("drawn_by_hand")
        if len(move.dice) > len(self._dice):
            raise Refusal("dice_count", needed=len(self._dice), given=len(move.dice))
        if len(move.coins) > len(self._coins):
            raise Refusal("coin_count", needed=len(self._coins), given=len(move.coins))


def _next(given: tuple[Item, ...], used: int, count: int, code: str) -> tuple[Item, ...]:
    if len(given) < used + count:
        raise Refusal(code, needed=used + count, given=len(given))
    return given[used : used + count]
