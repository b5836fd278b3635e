"""Adds log lines up into a snapshot."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from msgspec.structs import replace

from games.contract import SEAT_NAME, Event, FinalEvent
from sessions_app.countdown import Countdown
from sessions_app.log import controls
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import Stage

GLANCE_SECONDS = 5


class Line(NamedTuple):
    number: int
    at: datetime
    move: str
    events: Sequence[Event]
    words: dict[str, str]


def taken_back(lines: Sequence[Line]) -> set[int]:
    moves: list[int] = []
    undone: set[int] = set()
    for line in lines:
        if line.move:
            moves.append(line.number)
        elif isinstance(rewind := line.events[0], controls.Rewound):
            while moves and moves[-1] > rewind.to:
                undone.add(moves.pop())
    return undone


def fold(snapshot: Snapshot, lines: Sequence[Line]) -> Iterator[tuple[Line, Snapshot]]:
    """Each line that still stands, with the snapshot after it. Rewinds need the log from line 1."""
    undone = taken_back(lines)
    for line in lines:
        if line.number not in undone:
            snapshot = apply(snapshot, line)
            yield line, snapshot


def apply(snapshot: Snapshot, line: Line) -> Snapshot:
    snapshot = replace(snapshot, number=line.number, at=line.at)
    if not line.move:
        for event in line.events:
            snapshot = _control(snapshot, event, line.at)
        return snapshot
    game = snapshot.game
    state = game.advance(snapshot.state, line.events, line.number)
    latest = game.recount(snapshot.state, line.events)
    name = line.words.get(SEAT_NAME)
    snapshot = replace(
        snapshot,
        lesson=snapshot.lesson.renamed(latest.by or "", name) if name else snapshot.lesson,
        state=state,
        words={**snapshot.words, line.number: line.words} if line.words else snapshot.words,
        last_move=None if isinstance(line.events[-1], FinalEvent) else line.number,
        latest=latest,
    )
    timer = game.timer(state)
    return snapshot if timer == snapshot.timer else _restart_timer(snapshot, line.at)


def _control(snapshot: Snapshot, event: Any, at: datetime) -> Snapshot:
    match event:
        case controls.TableOpened():
            return replace(snapshot, options=event.options)
        case controls.GameStarted():
            state = snapshot.game.begin(event.seats, snapshot.options)
            return replace(snapshot, state=state, first_seats=event.seats)
        case controls.Stopped():
            return replace(snapshot, stopped=True)
        case controls.PaceSet():
            return _restart_timer(replace(snapshot, pace=event.pace), at)
        case controls.ClockSet():
            countdown = snapshot.timer_countdown
            held = countdown.held(event.clock.paused, at) if countdown else None
            more_play = event.reason == "extended" and event.stage == Stage.PLAY
            return replace(
                snapshot,
                stage=event.stage,
                stopped=snapshot.stopped and not more_play,
                clock=event.clock,
                timer_countdown=held,
            )
        case controls.Rewound():
            # No countdown until the next move, or the clock would redo what was just undone.
            return replace(snapshot, latest=None, timer=None, timer_countdown=None)
    return snapshot


def _restart_timer(snapshot: Snapshot, at: datetime) -> Snapshot:
    timer = snapshot.game.timer(snapshot.state) if snapshot.state else None
    pace, seconds = snapshot.pace, 0
    if timer and timer.kind == "opening":
        seconds = pace.opening_seconds
    elif timer and not (pace.real_dice and timer.needs_dice):
        seconds = pace.contest_seconds
        if timer.kind == "glance":
            seconds = min(seconds, GLANCE_SECONDS)
    countdown = Countdown.of(seconds, at, paused=snapshot.clock.paused) if seconds else None
    return replace(snapshot, timer=timer, timer_countdown=countdown)
