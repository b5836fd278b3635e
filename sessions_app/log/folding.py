"""Adds log lines up into a snapshot."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.contract import SEAT_NAME, Event, FinalEvent
from sessions_app.countdown import Countdown
from sessions_app.log import controls
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import Stage

GLANCE_SECONDS = 5
RECENT_LINES = 10


class Line(NamedTuple):
    number: int
    at: datetime
    move: str
    events: Sequence[Event]
    words: dict[str, str]
    caught: bool = False


class Withdrawn:
    """What later lines have done to earlier ones, from each line's number and first event."""

    def __init__(self, events: Iterable[tuple[int, Event]]) -> None:
        self.undone, self.hidden, self.shown = set[int](), set[int](), set[int]()
        for number, event in events:
            if isinstance(event, controls.Rewound):
                self.undone.update(range(event.to + 1, number))
            elif isinstance(event, controls.Hidden):
                self.hidden.update(event.lines)
            elif isinstance(event, controls.Shown):
                self.hidden.difference_update(event.lines)
                self.shown.update(event.lines)

    def showing(self, number: int, words: dict[str, str], caught: bool) -> dict[str, str]:
        """A move that screening caught has no words at all, so that it looks like any other."""
        if caught and number not in self.shown:
            return {}
        return masked(words) if number in self.hidden else words


def fold(snapshot: Snapshot, lines: Sequence[Line]) -> Iterator[tuple[Line, Snapshot]]:
    """Each line that still stands, with the snapshot after it. Rewinds need the log from line 1."""
    later = Withdrawn((line.number, line.events[0]) for line in lines)
    for line in lines:
        number, event = line.number, line.events[0]
        if line.move and number in later.undone:
            continue
        if line.move and (line.caught or number in later.hidden):
            words = later.showing(number, line.words, line.caught)
            line = line._replace(words=words, caught=line.caught and number not in later.shown)
        elif isinstance(event, controls.Hidden) and later.shown:
            still = tuple(each for each in event.lines if each in later.hidden)
            line = line._replace(events=[replace(event, lines=still)])
        snapshot = apply(snapshot, line)
        yield line, snapshot


def apply(snapshot: Snapshot, line: Line) -> Snapshot:
    if line.move:
        return _move(snapshot, line)
    snapshot = replace(snapshot, number=line.number)
    for event in line.events:
        snapshot = _control(snapshot, event, line)
    return snapshot


def _move(before: Snapshot, line: Line) -> Snapshot:
    game, number = before.game, line.number
    latest = game.recount(before.state, line.events)
    after = replace(
        before,
        number=number,
        at=line.at,
        state=game.advance(before.state, line.events, number),
        last_move=None if isinstance(line.events[-1], FinalEvent) else number,
        latest=latest,
        heard={**before.heard, latest.by: line.at} if latest.by else before.heard,
    )
    if line.caught:
        after = replace(after, hidden=before.hidden | {number}, caught=before.caught | {number})
    if line.words:
        recent = (*before.recent[1 - RECENT_LINES :], (number, latest.by or game.host))
        after = replace(after, words={**before.words, number: line.words}, recent=recent)
    if latest.by and (name := line.words.get(SEAT_NAME)):
        after = replace(after, lesson=before.lesson.renamed(latest.by, name))
    if line.move in game.opening_moves:
        after = replace(after, scene_lines=(*before.scene_lines, number), passing=frozenset())
    elif latest.by in before.passing:
        after = replace(after, passing=before.passing - {latest.by})
    return after if game.timer(after.state) == after.timer else _restart_timer(after, line.at)


def _control(snapshot: Snapshot, event: Event, line: Line) -> Snapshot:
    match event:
        case controls.TableOpened():
            return replace(snapshot, options=event.options)
        case controls.GameStarted():
            state = snapshot.game.begin(event.seats, snapshot.options)
            return replace(snapshot, state=state, first_seats=event.seats)
        case controls.Stopped():
            return replace(snapshot, stopped=True)
        case controls.PaceSet():
            return _restart_timer(replace(snapshot, pace=event.pace), line.at)
        case controls.ClockSet():
            return _hold_timer(_clocked(snapshot, event, line.at), line.at)
        case controls.ClockJumped(seconds):
            return _shifted(snapshot, timedelta(seconds=seconds))
        case controls.Held(held, asked):
            snapshot = _signalled(snapshot, "pause", asked)
            return _hold_timer(replace(snapshot, held=held, at=line.at), line.at)
        case controls.SeatsChanged():
            return replace(snapshot, seated_at=line.number)
        case controls.Rewound():
            # No countdown until the next move, or the clock would redo what was just undone.
            return replace(snapshot, latest=None, timer=None, timer_countdown=None, at=line.at)
        case controls.Hidden(lines, skipped, erased):
            snapshot = _without(_signalled(snapshot, "skip") if skipped else snapshot, lines)
            return replace(snapshot, erased=snapshot.erased.union(lines if erased else ()))
        case controls.Shown(lines):  # the projector waits to be asked again
            return replace(snapshot, shared=None) if snapshot.shared in lines else snapshot
        case controls.Passing(seats):
            return replace(snapshot, passing=snapshot.passing.union(seats))
        case controls.Bookmarked(marked):
            return replace(snapshot, bookmarks=(*snapshot.bookmarks, marked))
        case controls.Shared(shared):
            return replace(snapshot, shared=shared)
        case controls.Signalled(""):  # a pause stays until the table is restarted
            still_paused = snapshot.held and "pause" in snapshot.signals
            return replace(snapshot, signals=("pause",) if still_paused else ())
        case controls.Signalled(kind):
            return _signalled(snapshot, kind)
        case controls.Messaged():
            return replace(snapshot, message=line.words.get("text", ""), message_line=line.number)
    return snapshot


def _signalled(snapshot: Snapshot, kind: str, raised: bool = True) -> Snapshot:
    others = tuple(each for each in snapshot.signals if each != kind)
    return replace(snapshot, signals=(*others, kind) if raised else others)


def _clocked(snapshot: Snapshot, event: controls.ClockSet, at: datetime) -> Snapshot:
    more_play = event.reason == "extended" and event.stage == Stage.PLAY
    if event.stage != snapshot.stage:
        snapshot = replace(snapshot, held=False, message="", shared=None, stage_began=at)
    return replace(
        snapshot,
        at=at,
        stage=event.stage,
        stopped=snapshot.stopped and not more_play,
        clock=event.clock,
        last_call=event.last_call,
    )


def _shifted(snapshot: Snapshot, by: timedelta) -> Snapshot:
    """All but the bell, which rings when it rings."""
    return replace(
        snapshot,
        at=snapshot.at and snapshot.at + by,
        stage_began=snapshot.stage_began and snapshot.stage_began + by,
        heard={seat: at + by for seat, at in snapshot.heard.items()},
        clock=snapshot.clock.shifted(by),
        timer_countdown=snapshot.timer_countdown and snapshot.timer_countdown.shifted(by),
    )


def masked(words: Mapping[str, str]) -> dict[str, str]:
    return {field: _("(hidden)") for field in words if field != SEAT_NAME}


def _without(snapshot: Snapshot, lines: Collection[int]) -> Snapshot:
    words = {**snapshot.words}
    lesson = snapshot.lesson
    for line in set(lines) & words.keys():
        # A name typed in an earlier session came with the snapshot, so no refolding removes it.
        for role in lesson.roles:
            if role.name == words[line].get(SEAT_NAME):
                lesson = lesson.renamed(
                    role.id, _("Player %d") % (lesson.role_ids.index(role.id) + 1)
                )
        words[line] = masked(words[line])
    return replace(snapshot, words=words, lesson=lesson, hidden=snapshot.hidden.union(lines))


def _hold_timer(snapshot: Snapshot, at: datetime) -> Snapshot:
    countdown = snapshot.timer_countdown
    return replace(snapshot, timer_countdown=countdown and countdown.held(snapshot.paused, at))


def _restart_timer(snapshot: Snapshot, at: datetime) -> Snapshot:
    timer = snapshot.game.timer(snapshot.state) if snapshot.state else None
    pace, seconds = snapshot.pace, 0
    if timer and timer.kind == "opening":
        seconds = pace.opening_seconds
    elif timer and not (pace.real_dice and timer.needs_dice):
        seconds = pace.contest_seconds
        if timer.kind == "glance":
            seconds = min(seconds, GLANCE_SECONDS)
    countdown = Countdown.of(seconds, at, paused=snapshot.paused) if seconds else None
    return replace(snapshot, timer=timer, timer_countdown=countdown)
