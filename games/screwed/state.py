from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from games.chance import Roll

GM = "gm"
MIN_VOICES, MAX_VOICES = 2, 6
KEEPS_THOUGHT = 5
STOPS_BILL = 10
LAPS = 3

ThoughtKind = Literal["open", "build", "challenge"]
ContestKind = Literal["object", "challenge", "no"]
# A challenge is "proposed" until it is settled. The last three are the ways of being struck.
Fate = Literal["plan", "proposed", "pushed_away", "outvoted", "overturned"]
STRUCK = ("pushed_away", "outvoted", "overturned")


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    turn_order: Literal["free", "round", "shuffled"] = "free"
    actions: Annotated[int, Meta(ge=1, le=99)] = 3


class Thought(Struct, frozen=True):
    number: int
    by: str
    kind: ThoughtKind
    line: int
    fate: Fate = "plan"
    objector: str | None = None
    resisted: bool = False  # it survived an objection
    overturned_by: int | None = None


class Contest(Struct, frozen=True):
    kind: ContestKind
    by: str
    line: int  # where the dice last changed
    thought: int | None = None
    keep: tuple[int, ...] = ()
    backers: frozenset[str] = frozenset()
    rolls: tuple[Roll, ...] | None = None  # only the rolls that count; None until rolled

    @property
    def leaders(self) -> list[str]:
        top = max((roll.total for roll in self.rolls or ()), default=0)
        return [roll.seat for roll in self.rolls or () if roll.total == top]

    @property
    def tied(self) -> bool:
        return len({seat in self.backers for seat in self.leaders}) > 1

    @property
    def succeeds(self) -> bool | None:
        """Whether the voice that started it would get its way now; None while undecided."""
        if self.rolls is None or self.tied:
            return None
        if self.kind == "object":
            return self.rolls[0].total < KEEPS_THOUGHT
        if self.kind == "no":
            return self.rolls[0].total >= STOPS_BILL
        return self.backers.issuperset(self.leaders)


class Scene(Struct, frozen=True):
    line: int
    thoughts: tuple[Thought, ...] = ()
    actions: tuple[str, ...] = ()  # a seat for each action or turn used
    order: tuple[str, ...] = ()  # empty unless voices take turns
    contest: Contest | None = None
    timed_out: bool = False
    frozen_by: str | None = None
    consequences_line: int | None = None
    spends: tuple[int | None, ...] = ()  # for each token spent, the thought that was at stake

    @property
    def plan(self) -> list[Thought]:
        return [thought for thought in self.thoughts if thought.fate == "plan"]

    @property
    def lap(self) -> int:
        return len(self.actions) // len(self.order) + 1

    @property
    def turn(self) -> str | None:
        """Whose turn it is: whoever opened goes first, and then the order goes round."""
        if not (self.order and self.actions) or self.lap > LAPS:
            return None
        return self.order[(self.order.index(self.actions[0]) + len(self.actions)) % len(self.order)]

    @property
    def frozen(self) -> bool:
        return self.timed_out or self.frozen_by is not None


class State(Struct, frozen=True):
    options: Options
    seats: tuple[str, ...]
    tokens: Mapping[str, int]
    thought_counts: Mapping[str, int]
    scene: Scene | None = None
    closed: tuple[Scene, ...] = ()
    over: bool = False

    @property
    def contest(self) -> Contest | None:
        return self.scene.contest if self.scene else None

    @property
    def takes_turns(self) -> bool:
        return self.options.turn_order != "free"

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return (*self.closed, self.scene) if self.scene else self.closed

    def actions_left(self, seat: str) -> int:
        return self.options.actions - (self.scene.actions.count(seat) if self.scene else 0)

    def due_to_roll(self) -> list[str]:
        """Who rolls for the open challenge: everyone, then the tied, or nobody if unopposed."""
        contest = self.contest
        if contest is None or contest.succeeds is not None:
            return []
        if contest.tied:
            return contest.leaders
        return [] if contest.backers.issuperset(self.seats) else list(self.seats)


def start(seats: tuple[str, ...], options: Options) -> State:
    return State(options, seats, tokens=dict.fromkeys(seats, 0), thought_counts={})
