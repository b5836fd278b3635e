"""What every game provides, and the types that all games share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

if TYPE_CHECKING:
    from games.dice import Dice

CLOCK = "clock"

# What people typed, by the number of the log line that holds it. A game keeps only the number,
# so hiding or erasing words never changes how it played out.
Words = Mapping[int, Mapping[str, str]]

State = TypeVar("State")


class Refusal(Exception):
    """An illegal move. `sessions_app.wording` turns the code into a sentence."""

    def __init__(self, code: str, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self.details = details


class Move(Struct, frozen=True, kw_only=True, tag_field="move", forbid_unknown_fields=True):
    by: str
    dice: tuple[int, ...] = ()
    # The view's `context`, echoed by a screen so that a late move cannot land on something new.
    context: dict[str, int] = {}

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def words(self) -> dict[str, str]:
        return {}

    @property
    def new_seats(self) -> tuple[str, ...]:
        return ()


class Event(Struct, frozen=True, omit_defaults=True, tag_field="event"):
    """An outcome. Events are stored, so their tags and fields are part of the log format."""


class Offer(Struct, frozen=True):
    """A move that a seat may make now, with the thoughts or seats that it may name."""

    move: str
    by: str
    choices: tuple[int | str, ...] = ()


class Timer(Struct, frozen=True):
    """The move to make if the table waits too long. A timer restarts when any field changes."""

    kind: Literal["opening", "contest", "glance", "wrap_up"]
    move: Move
    line: int
    needs_dice: bool = False


@dataclass(frozen=True)
class Game(Generic[State]):
    host: str
    max_seats: int
    move_type: Any
    event_type: Any
    start: Callable[[Sequence[str], Mapping[str, object]], State]
    moves: Callable[[State, str], list[Offer]]
    decide: Callable[[State, Move, "Dice"], list[Event]]
    evolve: Callable[[State, Event, int], State]
    timer: Callable[[State], Timer | None]
    # The host's next move towards stopping early, or None once the game is over.
    wind_up: Callable[[State], Move | None]
    between_scenes: Callable[[State], bool]
    seats: Callable[[State], tuple[str, ...]]
    # The only ways out for what a game knows: raw state and events stay behind these four.
    view: Callable[[State, Words], Any]
    story: Callable[[State, Words], Any]
    recount: Callable[[State, Sequence[Event]], Any]
    result: Callable[[State], dict[str, object]]

    def parse(self, data: object) -> Move:
        try:
            move: Move = msgspec.convert(data, self.move_type)
        except msgspec.ValidationError as error:
            raise Refusal("malformed", problem=str(error)) from error
        return move

    def advance(self, state: State, events: Sequence[Event], line: int) -> State:
        for event in events:
            state = self.evolve(state, event, line)
        return state
