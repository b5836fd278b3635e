"""A table as it stands after some line of its log."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple, Self
from uuid import UUID

from msgspec import Struct

from games.contract import Game, Move, Offer, Timer, Words
from games.happening import Happening
from sessions_app.actors import Actor
from sessions_app.content.lesson import Lesson
from sessions_app.countdown import Countdown
from sessions_app.log.controls import Pace
from sessions_app.models import Stage, Table

# Seconds of play left at which every screen is told, most urgent first.
WARNINGS = {0: "time_up", 60: "last_minute", 300: "five_minutes"}
# Time to read the last scene's ending before the debrief takes over the screens.
WRAP_UP = timedelta(seconds=20)


class TableRef(NamedTuple):
    session_id: UUID
    number: int

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(table.session_id, table.number)


class Holder(Struct, frozen=True):
    role: str
    participant_id: int
    name: str
    on_device: bool
    stepped_out: bool


class Due(NamedTuple):
    """What will happen by itself, and when. With no move, the table stops for the day."""

    move: Move | None
    countdown: Countdown
    author: Actor | None = None


class Snapshot(Struct, frozen=True):
    ref: TableRef
    table_id: int
    facilitator_id: int
    lesson: Lesson
    game: Game[Any]
    rehearsal: bool = False
    shared_device: bool = False  # one device plays for the whole table
    base: int = 0  # the last line played in an earlier session
    number: int = 0
    at: datetime | None = None  # of the last move, or change to the clock
    options: dict[str, Any] = {}
    first_seats: tuple[str, ...] = ()
    state: Any = None  # the game's own; None until play starts
    words: Words = {}
    last_move: int | None = None  # the line that undo would take back
    latest: Happening | None = None  # None straight after an undo
    scene_lines: tuple[int, ...] = ()  # where each of this session's scenes began
    recent: tuple[tuple[int, str], ...] = ()  # the last few lines with words, and whose they were
    heard: dict[str, datetime] = {}  # when each seat last moved
    hidden: frozenset[int] = frozenset()  # every line whose words don't show, for any reason
    caught: frozenset[int] = frozenset()  # those of them that screening is holding back
    erased: frozenset[int] = frozenset()  # and those that can't be brought back
    bookmarks: tuple[int, ...] = ()
    passing: frozenset[str] = frozenset()
    shared: int | None = None  # the line on the projector
    message: str = ""
    message_line: int = 0
    signals: tuple[str, ...] = ()  # calls for the facilitator's eye, oldest first
    held: bool = False
    stage: str = Stage.OPEN
    stage_began: datetime | None = None
    last_call: datetime | None = None
    stopped: bool = False
    clock: Countdown = Countdown()
    pace: Pace = Pace()
    timer: Timer | None = None
    timer_countdown: Countdown | None = None
    holders: tuple[Holder, ...] = ()
    seated_at: int = 0  # the last line that said who is here had changed
    devices: frozenset[int] = frozenset()
    pairings: frozenset[int] = frozenset()

    @property
    def seats(self) -> tuple[str, ...]:
        return self.game.seats(self.state) if self.state else ()

    @property
    def unattended(self) -> tuple[str, ...]:
        """The seats that nobody plays from a device."""
        attended = {holder.role for holder in self.holders if holder.on_device}
        return tuple(seat for seat in self.seats if seat not in attended)

    @property
    def over(self) -> bool:
        return self.state is not None and self.game.over(self.state)

    @property
    def finished(self) -> bool:
        """For today, at least."""
        return self.stopped or self.over

    @property
    def paused(self) -> bool:
        return self.held or self.clock.paused

    def has_words(self, line: int) -> bool:
        """Whether the line stands and something was typed on it, showing or not."""
        return line in self.words or line in self.hidden

    @property
    def withheld(self) -> frozenset[int]:
        """The lines that have words which the facilitator could bring back."""
        return (self.hidden & self.words.keys() | self.caught) - self.erased

    @property
    def projected(self) -> str:
        """The shared line's words, unless it has been hidden or taken back since."""
        shown = self.shared and self.shared not in self.hidden
        return self.typed_at(self.shared) if self.shared and shown else ""

    @property
    def recent_lines(self) -> tuple[tuple[int, str, str], ...]:
        """The last few lines that were typed and still show: their numbers, seats and words."""
        showing = [(line, seat) for line, seat in self.recent if line not in self.hidden]
        return tuple([(line, seat, self.typed_at(line)) for line, seat in showing])

    def typed_at(self, line: int) -> str:
        return " · ".join(self.words.get(line, {}).values())

    @property
    def running(self) -> bool:
        return self.stage == Stage.PLAY and not (self.paused or self.finished)

    def roles_of(self, participant_id: int) -> list[str]:
        return [holder.role for holder in self.holders if holder.participant_id == participant_id]

    def moves_for(self, participant_id: int) -> list[str]:
        """Their own roles. A scribe moves for everyone, and a host for anyone who is missing."""
        own = self.roles_of(participant_id)
        if self.shared_device:
            return [*self.seats, self.game.host]
        if self.game.host not in own:
            return own
        playing = {h.role for h in self.holders if h.on_device and not h.stepped_out}
        return own + [seat for seat in self.seats if seat not in playing and seat not in own]

    def players(self, role: str) -> tuple[str, ...]:
        return tuple([holder.name for holder in self.holders if holder.role == role])

    def view(self) -> Any:
        return self.game.view(self.state, self.words) if self.state else None

    def warning(self, now: datetime) -> str | None:
        if self.stage != Stage.PLAY:
            return None
        left = self.clock.remaining(now)
        if self.rehearsal and left > 60:  # the whole of it is under five minutes
            return None
        return next((name for seconds, name in WARNINGS.items() if left <= seconds), None)

    def warnings_to_come(self, now: datetime) -> list[float]:
        left = self.clock.remaining(now)
        ticking = self.stage == Stage.PLAY and not self.clock.paused
        return [left - seconds for seconds in WARNINGS if left > seconds] if ticking else []

    def out_of_time(self, now: datetime) -> bool:
        """Time is up and no scene is left to finish."""
        return self.warning(now) == "time_up" and self.game.between_scenes(self.state)

    def offers(self, now: datetime) -> list[Offer]:
        if not self.running:
            return []
        seats = (*self.seats, self.game.host)
        offers = [offer for seat in seats for offer in self.game.moves(self.state, seat)]
        if self.out_of_time(now):
            return [offer for offer in offers if offer.move not in self.game.opening_moves]
        return offers

    def due(self, now: datetime) -> Due | None:
        if self.stage != Stage.PLAY or self.finished:
            return None
        due = None
        if self.out_of_time(now) and self.clock.ends_at and self.at and not self.held:
            due = Due(None, Countdown(max(self.clock.ends_at, self.at) + WRAP_UP))
        elif self.timer and self.timer_countdown:
            due = Due(self.timer.move, self.timer_countdown)
        if self.last_call and not (
            due and due.countdown.ends_at and due.countdown.ends_at < self.last_call
        ):
            return Due(None, Countdown(self.last_call))
        return due

    def countdown(self, now: datetime) -> Due | None:
        """What is due, if the table should be watching it come."""
        due = self.due(now)
        if due and due.move is None and self.warning(now) != "time_up":
            return (
                Due(self.timer.move, self.timer_countdown)
                if self.timer and self.timer_countdown
                else None
            )
        return due
