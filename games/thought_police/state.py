from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from games.contract import Coin

HOST = "host"
QUIET_ROUNDS = 2
LAST_FREE = 2

Outcome = Literal["met", "blocked"]
Phase = Literal["setup", "scenes", "accusing", "aftermath", "over"]


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    gift: Annotated[str, Meta(min_length=1, max_length=60)] = "telepathy"
    telepaths: Literal[1, 2, "maybe", "half", "unknown"] = 1
    entangled: bool = False
    lone_accuser: bool = False


class Act(Struct, frozen=True):
    measures: tuple[str, ...]
    harbouring: tuple[str, ...]


class Question(Struct, frozen=True):
    by: str
    of: str
    line: int
    answer_line: int | None = None


class Price(Struct, frozen=True):
    named_by: str
    paid_by: str
    line: int | None = None


class Scene(Struct, frozen=True):
    line: int
    round: int
    number: int
    framer: str
    cast: tuple[str, ...]
    questions: tuple[Question, ...] = ()
    agreed: frozenset[str] = frozenset()
    blocker: str | None = None
    coin: Coin | None = None
    outcome: Outcome | None = None
    price: Price | None = None

    def waits_for(self, seat: str) -> bool:
        return any(asked.of == seat and asked.answer_line is None for asked in self.questions)


class Reward(Struct, frozen=True):
    seat: str
    price: bool


class Verdict(Struct, frozen=True):
    line: int
    round: int
    accused: str | None
    accusers: tuple[str, ...]
    coins: tuple[Coin, ...]
    outed: bool
    rewards: tuple[Reward, ...]
    stayed_out: tuple[str, ...]  # free, and accusing nobody
    narration: tuple[tuple[str, int], ...] = ()  # who, and the line
    new_hopes: frozenset[str] = frozenset()

    @property
    def owe_hopes(self) -> list[str]:
        return [reward.seat for reward in self.rewards if reward.seat not in self.new_hopes]


class State(Struct, frozen=True):
    options: Options
    seats: tuple[str, ...]

    act: Act | None = None
    setting_line: int | None = None
    cards: Mapping[str, int] = {}  # these three hold line numbers
    hopes: Mapping[str, int] = {}
    ties: Mapping[tuple[str, str], int] = {}

    telepaths: tuple[str, ...] = ()
    round: int = 0
    turns_used: frozenset[str] = frozenset()
    scene: Scene | None = None
    closed: tuple[Scene, ...] = ()
    price_open: bool = False  # whether the last closed scene's price may still be recorded
    accusations: Mapping[str, str] = {}
    accusations_line: int = 0
    verdicts: tuple[Verdict, ...] = ()
    over: bool = False

    @property
    def verdict(self) -> Verdict | None:
        """This round's, once it is in."""
        return (
            self.verdicts[-1] if self.verdicts and self.verdicts[-1].round == self.round else None
        )

    @property
    def phase(self) -> Phase:
        if self.over:
            return "over"
        if not self.round:
            return "setup"
        if self.scene or len(self.turns_used) < len(self.seats):
            return "scenes"
        return "aftermath" if self.verdict else "accusing"

    @property
    def outed(self) -> list[str]:
        return [verdict.accused for verdict in self.verdicts if verdict.outed and verdict.accused]

    @property
    def free(self) -> list[str]:
        outed = self.outed
        return [seat for seat in self.seats if seat not in outed]

    @property
    def quiet_rounds(self) -> int:
        return sum(not verdict.outed for verdict in self.verdicts)

    @property
    def ending_reached(self) -> bool:
        return len(self.free) <= LAST_FREE or self.quiet_rounds >= QUIET_ROUNDS

    def prevailing(self) -> tuple[str | None, tuple[str, ...]]:
        """Whom the single largest faction accuses, and its members in seat order."""
        (target, size), *rest = [*Counter(self.accusations.values()).most_common(), (None, 0)]
        if size < (1 if self.options.lone_accuser else 2) or rest[0][1] == size:
            return None, ()
        return target, tuple(seat for seat in self.seats if self.accusations.get(seat) == target)
