"""What every game provides, and the types that all games share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

if TYPE_CHECKING:
    from games.chance import Chance
    from games.happening import Happening

CLOCK = "clock"
# The typed field in which a player names their own seat.
SEAT_NAME = "character"

# What people typed, by the number of the log line that holds it. A game keeps only the number,
# so hiding or erasing words never changes how it played out.
Words = Mapping[int, Mapping[str, str]]

Coin = Literal["heads", "tails"]

State = TypeVar("State")


class Refusal(Exception):
    """An illegal move. `sessions_app.wording` turns the code into a sentence."""

    def __init__(self, code: str, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self.details = details


class Move(
    Struct,
    frozen=True,
    kw_only=True,
    tag_field="move",
    forbid_unknown_fields=True,
    omit_defaults=True,
):
    typed: ClassVar[tuple[str, ...]] = ()  # the fields that hold people's own words

    by: str
    dice: tuple[int, ...] = ()
    coins: tuple[Coin, ...] = ()
    # The view's `context`, echoed by a screen so that a late move cannot land on something new.
    context: dict[str, int] = {}

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def words(self) -> dict[str, str]:
        return {field: getattr(self, field) for field in self.typed}

    @property
    def drawn(self) -> tuple[str, ...] | None:
        """Seats that a script lists in place of a shuffle or a deal."""
        return None

    @property
    def new_seats(self) -> tuple[str, ...]:
        return ()


class Spoken(Move, frozen=True, kw_only=True):
    typed = ("text",)

    text: str = ""  # empty when it was said aloud


class Event(Struct, frozen=True, omit_defaults=True, tag_field="event"):
    """An outcome. Events are stored, so their tags and fields are part of the log format."""


class FinalEvent(Event, frozen=True):
    """An outcome that undo never crosses, because people have seen a secret by then."""


class Offer(Struct, frozen=True):
    """A move that a seat may make now, with the thoughts or seats that it may name."""

    move: str
    by: str
    choices: tuple[int | str, ...] = ()


def by_move(offers: Iterable[Offer]) -> dict[str, list[str]]:
    """Who may make each move, under "move" and under "move:choice"."""
    found: dict[str, list[str]] = {}
    for offer in offers:
        found.setdefault(offer.move, []).append(offer.by)
        for choice in offer.choices:
            found.setdefault(f"{offer.move}:{choice}", []).append(offer.by)
    return found


class Timer(Struct, frozen=True):
    """The move to make if the table waits too long. A timer restarts when any field changes."""

    kind: Literal["opening", "contest", "glance"]
    move: Move
    line: int
    needs_dice: bool = False


@dataclass(frozen=True)
class Game(Generic[State]):
    host: str
    min_seats: int
    max_seats: int
    late_seats: bool  # whether a seat can be added once play has started
    options_type: Any
    move_type: Any
    event_type: Any
    # Moves that begin something new, which a table that is out of time may not make.
    opening_moves: frozenset[str]

    start: Callable[[tuple[str, ...], Any], State]
    moves: Callable[[State, str], list[Offer]]
    decide: Callable[[State, Move, "Chance"], list[Event]]
    evolve: Callable[[State, Event, int], State]
    timer: Callable[[State], Timer | None]
    # The host's next move towards ending early, or None if there is none to make.
    wind_up: Callable[[State], Move | None]
    between_scenes: Callable[[State], bool]
    over: Callable[[State], bool]
    seats: Callable[[State], tuple[str, ...]]

    # The only ways out for what a game knows: raw state and events stay behind these.
    view: Callable[[State, Words], Any]
    story: Callable[[State, Words], Any]
    recount: Callable[[State, Sequence[Event]], "Happening"]
    result: Callable[[State], dict[str, object]]
    # One seat's own secret, or None before it has one. Left out by a game that has no secrets.
    secret: Callable[[State, str], Any] | None = None

    def begin(self, seats: Sequence[str], options: Mapping[str, object]) -> State:
        self.check_seats(seats)
        return self.start(tuple(seats), self.read_options(options))

    def check_seats(self, seats: Sequence[str]) -> None:
        if not self.min_seats <= len(seats) <= self.max_seats:
            raise Refusal("seat_count", least=self.min_seats, most=self.max_seats)
        if len(set(seats) - {self.host, CLOCK, ""}) != len(seats):
            raise Refusal("seat_taken")

    def read_options(self, options: Mapping[str, object]) -> Any:
        return _read(options, self.options_type, "bad_options")

    def parse(self, data: object) -> Move:
        move: Move = _read(data, self.move_type, "malformed")
        return move

    def play(self, state: State, move: Move, chance: "Chance") -> list[Event]:
        events = self.decide(state, move, chance)
        chance.check_all_used()
        return events

    def advance(self, state: State, events: Sequence[Event], line: int) -> State:
        for event in events:
            state = self.evolve(state, event, line)
        return state


def _read(data: object, shape: Any, code: str) -> Any:
    try:
        return msgspec.convert(data, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Refusal(code, problem=str(error)) from error


def typed_at(words: Words, line: int | None, field: str = "text") -> str:
    return words.get(line or 0, {}).get(field, "")
