"""The open screens of each session.

Everything here runs on one long-lived thread, which keeps its database connection and puts each
screen's frames in order. Only the outboxes and the alarms belong to the event loop.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from uuid import UUID

from django.db import connection
from django.http import Http404
from django.utils import timezone

from people.outages import OUTAGES
from sessions_app import fanout, playing, presence
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Stage
from web.live import commands, picture
from web.live.frames import Frame, Reply
from web.live.layouts import compose
from web.live.screens import Screen

logger = logging.getLogger(__name__)

RETRY_SECONDS = 2
# A move goes out at once. When a class joins or answers together, the rest goes out this often.
REST_SECONDS = 0.25
Post = list[tuple[Screen, str | None]]

live_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="live")
_rooms: dict[UUID, "Room"] = {}
_inbox: deque[tuple[Screen, str | bytes]] = deque()


class Room:
    def __init__(self, session_id: UUID, loop: asyncio.AbstractEventLoop) -> None:
        self.session_id, self.loop, self.picture = session_id, loop, picture.shared(session_id)
        self.screens: set[Screen] = set()
        self.owed: set[Screen] = set()
        self.lines: dict[int, int] = {}  # the last that each table's screens were told of
        self.outdated = True
        self.resting = False
        self.alarm: asyncio.TimerHandle | None = None
        # These are written by whichever thread made a change.
        self.changes: deque[fanout.Change] = deque()
        self.unread: deque[fanout.Change] = deque()  # lines that another process wrote
        self.flush_due = False

    def flush(self, asker: Screen | None = None, reply: Reply | None = None) -> None:
        """If it can't be drawn, its screens are cut off, and each comes back for a fresh view."""
        try:
            with self.picture.lock:
                if screens := self._to_draw(asker):
                    self._draw(screens, asker, reply)
        except Exception:
            self.outdated = True
            closing: Post = [(each, None) for each in self.screens]
            self.loop.call_soon_threadsafe(self._deliver, closing, None)
            raise

    def drop_the_distrusted(self) -> None:
        for screen in self.screens:
            if screen.viewer and screen.identify:
                screen.recheck_if_due()
                if screen.viewer is None:
                    self.flush(screen)

    def wake(self) -> None:
        try:
            for ref in self.picture.tables if self.screens else ():
                playing.settle_overdue(ref)
                self.changes.append(fanout.Change(*ref))
        except OUTAGES:
            self.loop.call_soon_threadsafe(self._deliver, [], RETRY_SECONDS)
            raise
        self.flush()

    def _to_draw(self, asker: Screen | None) -> set[Screen]:
        self.flush_due = False
        unread = {self.unread.popleft() for _ in range(len(self.unread))}
        session, screens = self.picture.session, {asker} if asker else set()
        for change in unread | {self.changes.popleft() for _ in range(len(self.changes))}:
            if change.table and change.is_a_line:
                with suppress(Http404):  # the table may have gone since
                    ref = TableRef(self.session_id, change.table)
                    table = store.read(ref) if change in unread else store.peek(ref)
                    self.lines[change.table] = table.number
            urgent = change.is_a_line and session and session.stage == Stage.PLAY
            (screens if urgent else self.owed).update(s for s in self.screens if s.shows(change))
            self.outdated |= not change.is_a_line
            if change.table is None and not change.answers:
                for screen in self.screens:
                    if screen.identify:
                        screen.recheck()
        if self.owed and not self.resting:
            screens |= self.owed & self.screens
            self.owed, self.resting = set(), True
            self.loop.call_soon_threadsafe(
                self.loop.call_later, REST_SECONDS, in_background, self._end_rest
            )
        self.owed -= screens
        return screens

    def _end_rest(self) -> None:
        self.resting = False
        self.flush()

    def _draw(self, screens: set[Screen], asker: Screen | None, reply: Reply | None) -> None:
        if self.outdated:
            self.outdated = False
            self.picture.refresh()
        now = timezone.now()
        frames: Post = []
        for screen in screens:
            screen.recheck_if_due()
            frame = compose(self.picture, screen.viewer, now) if screen.viewer else Frame("gone")
            frames.append((screen, screen.news(frame, reply if screen is asker else None)))
            if frame.stage == "gone":
                frames.append((screen, None))
        self.loop.call_soon_threadsafe(self._deliver, frames, self.picture.quiet_for(now))

    def _deliver(self, frames: Post, quiet_for: float | None) -> None:
        for screen, text in frames:
            screen.post(text)
        if self.alarm:
            self.alarm.cancel()
        if quiet_for is not None:
            self.alarm = self.loop.call_later(quiet_for + 0.005, in_background, self.wake)


def enter(screen: Screen, loop: asyncio.AbstractEventLoop) -> None:
    if screen.session_id not in _rooms:
        _rooms[screen.session_id] = Room(screen.session_id, loop)
    room = _rooms[screen.session_id]
    room.screens.add(screen)
    room.flush_due = room.outdated = True  # it may have joined through another process
    if screen.device:
        presence.heard(screen.device)
        fanout.tell(fanout.Change(screen.session_id, answers=True))
    room.flush(screen)


def leave(screen: Screen) -> None:
    if room := _rooms.get(screen.session_id):
        room.screens.discard(screen)
        if not room.screens:
            del _rooms[screen.session_id]
            room.loop.call_soon_threadsafe(room._deliver, [], None)  # its alarm would keep it
        if screen.device and screen.device not in {other.device for other in room.screens}:
            presence.lost(screen.device)
            fanout.tell(fanout.Change(screen.session_id, answers=True))


def receive(screen: Screen, raw: str | bytes) -> Future[None]:
    """On the event loop."""
    _inbox.append((screen, raw))
    return in_background(_empty_inbox)


def _empty_inbox() -> None:
    """Moves that have queued up share one write to the disk."""
    waiting = [_inbox.popleft() for _ in range(len(_inbox))]
    for screen, _raw in waiting:
        _guarded(screen.recheck_if_due)
        _rooms[screen.session_id].flush_due = True  # its flush below covers whatever changes
    sent = {s: (s.viewer.actor, s.session_id, raw) for s, raw in waiting if s.viewer}
    replies = commands.perform_moves(sent) if len(sent) > 1 else {}
    for screen, _raw in sorted(waiting, key=lambda each: each[0] not in replies):
        room = _rooms[screen.session_id]
        if screen in sent and screen not in replies:
            room.flush_due = True
            replies[screen] = commands.perform(*sent[screen])
        _guarded(room.flush, screen, replies.get(screen))


def open_rooms() -> list[Room]:
    return list(_rooms.values())


def hear_from_elsewhere(change: fanout.Change) -> None:
    _on_change(change, unread=change.is_a_line)


def _on_change(change: fanout.Change, *, unread: bool = False) -> None:
    if room := _rooms.get(change.session_id):
        (room.unread if unread else room.changes).append(change)
        if not room.flush_due:
            room.flush_due = True
            in_background(room.flush)


def in_background(job: Callable[..., object], *arguments: object) -> Future[None]:
    return live_thread.submit(_guarded, job, *arguments)


def _guarded(job: Callable[..., object], *arguments: object) -> None:
    try:
        job(*arguments)
    except Exception:
        logger.exception("Live screens could not be updated")
        connection.close()


fanout.listen(_on_change)
