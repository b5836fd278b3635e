"""The moves, as scripts, sockets and the API spell them."""

from msgspec import field

from games.contract import Move, Spoken


class SetScene(Spoken, frozen=True, kw_only=True, tag="scene"):
    """The GM sets a problem. Only a script gives the `order` of a shuffled scene."""

    order: tuple[str, ...] | None = None

    @property
    def drawn(self) -> tuple[str, ...] | None:
        return self.order


class Open(Spoken, frozen=True, tag="open"):
    """A voice gives the scene's first thought."""


class TimeOut(Move, frozen=True, tag="timeout"):
    """Nobody opened in time, so Bill freezes."""


class Build(Spoken, frozen=True, tag="build"):
    """A voice adds a thought to the plan."""


class Object(Move, frozen=True, kw_only=True, tag="object"):
    """A voice tries to push away another voice's addition."""

    thought: int


class Challenge(Spoken, frozen=True, kw_only=True, tag="challenge"):
    """A voice proposes a new plan, keeping only the thoughts named."""

    keep: tuple[int, ...] = ()


class Side(Move, frozen=True, kw_only=True, tag="side"):
    """A voice backs or opposes the open challenge."""

    backs: bool = field(name="for")


class CallRoll(Move, frozen=True, tag="roll"):
    """The GM calls the roll for a challenge, or for its tie-break."""


class SayNo(Move, frozen=True, tag="no"):
    """A voice tries to freeze Bill, or to thaw him."""


class Spend(Move, frozen=True, kw_only=True, tag="spend"):
    """A voice pays a token to have one roll made again."""

    on: str


class Settle(Move, frozen=True, tag="settle"):
    """The GM applies the dice and pays the tokens."""


class Pass(Move, frozen=True, tag="pass"):
    """A voice gives up its turn, where there are turns."""


class Consequences(Spoken, frozen=True, tag="consequences"):
    """The GM closes the scene by telling what really happens."""


class Abandon(Move, frozen=True, tag="abandon"):
    """The GM closes the scene as it stands."""


class Join(Move, frozen=True, kw_only=True, tag="join"):
    """The GM adds a voice."""

    seat: str

    @property
    def new_seats(self) -> tuple[str, ...]:
        return (self.seat,)


class End(Move, frozen=True, tag="end"):
    """The GM ends the game."""


AnyMove = (
    SetScene | Open | TimeOut | Build | Object | Challenge | Side | CallRoll | SayNo | Spend
    | Settle | Pass | Consequences | Abandon | Join | End
)  # fmt: skip
