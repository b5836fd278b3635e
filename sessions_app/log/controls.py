"""Log events that are not game moves. Their tags and fields are part of the log format."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from games.contract import Event
from sessions_app.countdown import Countdown

FORMAT = 1

Seconds = Annotated[int, Meta(ge=0, le=600)]
ClockReason = Literal[
    "started", "paused", "resumed", "extended", "debrief", "phase", "ended", "bell", "reopened",
    "abandoned",
]  # fmt: skip


class Pace(Struct, frozen=True):
    """How a table is run. Zero seconds switches a countdown off."""

    opening_seconds: Seconds = 60
    contest_seconds: Seconds = 15
    real_dice: bool = False


class TableOpened(Event, frozen=True, tag="table_opened"):
    format: int
    game: str
    options: dict[str, Any]


class GameStarted(Event, frozen=True, tag="game_started"):
    seats: tuple[str, ...]


class PaceSet(Event, frozen=True, tag="pace_set"):
    pace: Pace


class ClockSet(Event, frozen=True, tag="clock_set"):
    reason: ClockReason
    stage: str
    clock: Countdown
    last_call: datetime | None = None  # when play stops, ready or not


class ClockJumped(Event, frozen=True, tag="clock_jumped"):
    """The computer slept for this long or, if it is negative, its clock was set back."""

    seconds: float


class SeatsChanged(Event, frozen=True, tag="seats_changed"):
    """Who holds what lives in its own rows; this only tells every cache to read them again."""


class Rewound(Event, frozen=True, tag="rewound"):
    """Takes back the game moves after line `to`."""

    to: int


class Stopped(Event, frozen=True, tag="stopped"):
    """Play is over for the day, though the game may not be."""


class Held(Event, frozen=True, tag="held"):
    """This table alone is paused, or released."""

    held: bool
    asked: bool = False  # by a student


class Hidden(Event, frozen=True, tag="hidden"):
    lines: tuple[int, ...]
    skipped: bool = False  # at the table's own request
    erased: bool = False  # stored words were changed, so no cache may keep the old ones


class Shown(Event, frozen=True, tag="shown"):
    """Brings back words that were hidden, or that screening held back."""

    lines: tuple[int, ...]


class Passing(Event, frozen=True, tag="passing"):
    seats: tuple[str, ...]


class Bookmarked(Event, frozen=True, tag="bookmarked"):
    line: int


class Shared(Event, frozen=True, tag="shared"):
    """The line that the facilitator has put on the projector, or None to take it off."""

    line: int | None


class Signalled(Event, frozen=True, tag="signalled"):
    """A call for the facilitator's eye. A blank kind says that they have seen it."""

    kind: Literal["step_out", "host_pass", ""]


class Messaged(Event, frozen=True, tag="messaged"):
    """The facilitator's message is in the line's words."""


Control = (
    TableOpened | GameStarted | PaceSet | ClockSet | SeatsChanged | Rewound | Stopped | Held
    | Hidden | Shown | Passing | Bookmarked | Shared | Signalled | Messaged | ClockJumped
)  # fmt: skip
