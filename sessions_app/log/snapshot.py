"""A table as it stands after some line of its log."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from msgspec import Struct

from games.contract import Game, Move, Offer, Timer, Words
from sessions_app.content.shapes import Lesson
from sessions_app.countdown import Countdown
from sessions_app.log.controls import Pace
from sessions_app.models import Stage

# Seconds of play left at which every screen is told, most urgent first.
WARNINGS = {0: "time_up", 60: "last_minute", 300: "five_minutes"}
# Time to read the last scene's ending before the debrief takes over the screens.
WRAP_UP = timedelta(seconds=20)


class TableRef(NamedTuple):
    session_id: UUID
    number: int


class Holder(Struct, frozen=True):
    role: str
    participant_id: int
    name: str


class Due(NamedTuple):
    timer: Timer
    countdown: Countdown


class Snapshot(Struct, frozen=True):
    ref: TableRef
    table_id: int
    facilitator_id: int
    lesson: Lesson
    game: Game[Any]

    number: int = 0
    at: datetime | None = None
    options: dict[str, Any] = {}
    state: Any = None  # the game's own; None until play starts
    words: Words = {}
    last_move: int | None = None
    latest: Any = None  # the game's account of the last move; None straight after an undo

    stage: str = Stage.OPEN
    clock: Countdown = Countdown()
    pace: Pace = Pace()
    timer: Timer | None = None
    timer_countdown: Countdown | None = None

    holders: tuple[Holder, ...] = ()
    devices: frozenset[int] = frozenset()

    @property
    def seats(self) -> tuple[str, ...]:
        return self.game.seats(self.state) if self.state else ()

    @property
    def over(self) -> bool:
        return self.state is not None and self.game.wind_up(self.state) is None

    def roles_of(self, participant_id: int) -> list[str]:
        return [holder.role for holder in self.holders if holder.participant_id == participant_id]

    def players(self, role: str) -> tuple[str, ...]:
        return tuple([holder.name for holder in self.holders if holder.role == role])

    def view(self) -> Any:
        return self.game.view(self.state, self.words) if self.state else None

    def warning(self, now: datetime) -> str | None:
        if self.stage != Stage.PLAY:
            return None
        left = self.clock.remaining(now)
        return next((name for seconds, name in WARNINGS.items() if left <= seconds), None)

    def out_of_time(self, now: datetime) -> bool:
        """Time is up and no scene is left to finish."""
        return self.warning(now) == "time_up" and self.game.between_scenes(self.state)

    def offers(self, now: datetime) -> list[Offer]:
        if self.stage != Stage.PLAY or self.clock.paused:
            return []
        seats = (*self.seats, self.game.host)
        offers = [offer for seat in seats for offer in self.game.moves(self.state, seat)]
        if self.out_of_time(now):
            return [offer for offer in offers if self.winds_up(offer.move)]
        return offers

    def winds_up(self, move_name: str) -> bool:
        closing: Move | None = self.game.wind_up(self.state)
        return closing is not None and closing.name == move_name

    def due(self, now: datetime) -> Due | None:
        """The move that the clock will make next, and when."""
        if self.stage != Stage.PLAY:
            return None
        if self.out_of_time(now) and self.clock.ends_at and self.at:
            closing = self.game.wind_up(self.state)
            countdown = Countdown(max(self.clock.ends_at, self.at) + WRAP_UP)
            return Due(Timer("wrap_up", closing, self.number), countdown) if closing else None
        return (
            Due(self.timer, self.timer_countdown) if self.timer and self.timer_countdown else None
        )

    def quiet_for(self, now: datetime) -> float | None:
        """Seconds until the passing of time alone changes what this table shows."""
        if self.stage != Stage.PLAY or self.clock.paused:
            return None
        left = self.clock.remaining(now)
        waits = [left - seconds for seconds in WARNINGS if left > seconds]
        if due := self.due(now):
            waits.append(max(due.countdown.remaining(now), 0))
        return min(waits, default=None)
