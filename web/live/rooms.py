"""The open screens of each session, and what they have been sent.

Everything here runs on one long-lived thread, which keeps its database connection and puts each
screen's frames in order. Only `Screen.outbox` and the alarms belong to the event loop.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import UUID

from django.db import connection
from django.http import Http404
from django.utils import timezone
from msgspec.structs import replace

from people.outages import OUTAGES
from sessions_app import fanout, playing, presence
from sessions_app.actors import Player
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from web.live import commands
from web.live.frames import Frame, Reply, Viewer, Watcher, encode
from web.live.layouts import compose
from web.live.picture import Picture

logger = logging.getLogger(__name__)

# How often a facilitator's sign-in is checked again, and a student is noted as still there.
TRUST_SECONDS = 15
# A screen this many frames behind is dropped; it gets a fresh view when it reconnects.
BACKLOG = 100
RETRY_SECONDS = 2

live_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="live")
_rooms: dict[UUID, "Room"] = {}


@dataclass(eq=False)
class Screen:
    identify: Callable[[], Watcher | None]
    viewer: Viewer | None
    session_id: UUID
    outbox: asyncio.Queue[str | None]
    sent: Frame | None = None
    checked: float = field(default_factory=time.monotonic)

    def recheck(self) -> None:
        self.checked = time.monotonic()
        if self.device:  # a student's removal shows in the picture itself
            presence.heard(self.device)
        elif self.viewer:
            actor = self.identify()
            self.viewer = self.viewer._replace(actor=actor) if actor else None

    def recheck_if_due(self) -> None:
        if time.monotonic() - self.checked > TRUST_SECONDS:
            self.recheck()

    @property
    def device(self) -> int | None:
        actor = self.viewer and self.viewer.actor
        return actor.device_id if isinstance(actor, Player) else None

    def shows(self, change: fanout.Change) -> bool:
        watching = self.sent and self.sent.table
        if change.answers:
            return not self.device or watching == change.table
        return change.table is None or watching in (None, change.table)

    def news(self, frame: Frame, reply: Reply | None) -> str:
        before, self.sent = self.sent, frame
        shown = before.regions if before else {}
        changed = {name: html for name, html in frame.regions.items() if shown.get(name) != html}
        changed |= dict.fromkeys(shown.keys() - frame.regions.keys(), "")
        return encode(replace(frame, regions=changed, reply=reply))


class Room:
    def __init__(self, session_id: UUID, loop: asyncio.AbstractEventLoop) -> None:
        self.session_id = session_id
        self.loop = loop
        self.screens: set[Screen] = set()
        self.picture: Picture | None = None
        self.alarm: asyncio.TimerHandle | None = None
        # These are written by whichever thread made a change.
        self.changes: deque[fanout.Change] = deque()
        self.unread: deque[fanout.Change] = deque()  # lines that another process wrote
        self.flush_due = False

    def flush(self, asker: Screen | None = None, reply: Reply | None = None) -> None:
        """If it can't be drawn, its screens are cut off, and each comes back for a fresh view."""
        try:
            self._flush(asker, reply)
        except Exception:
            self.picture = None
            closing: list[tuple[Screen, str | None]] = [(each, None) for each in self.screens]
            self.loop.call_soon_threadsafe(self._deliver, closing, None)
            raise

    def drop_the_distrusted(self) -> None:
        for screen in self.screens:
            if screen.viewer and not screen.device:
                screen.recheck_if_due()
                if screen.viewer is None:
                    self.flush(screen)

    def _flush(self, asker: Screen | None, reply: Reply | None) -> None:
        self.flush_due = False
        for change in {self.unread.popleft() for _ in range(len(self.unread))}:
            with suppress(Http404):  # the table may have gone since
                store.read(TableRef(self.session_id, change.table or 1))
            self.changes.append(change)
        changes = {self.changes.popleft() for _ in range(len(self.changes))}
        if self.picture is None or any(c.table is None and not c.answers for c in changes):
            self.picture = Picture(self.session_id)
            for screen in self.screens:
                screen.recheck()
        elif any(change.answers for change in changes):
            self.picture.forget_answers()
        screens = [s for s in self.screens if s is asker or any(map(s.shows, changes))]
        now = timezone.now()
        frames: list[tuple[Screen, str | None]] = []
        for screen in screens:
            screen.recheck_if_due()
            frame = compose(self.picture, screen.viewer, now) if screen.viewer else Frame("gone")
            frames.append((screen, screen.news(frame, reply if screen is asker else None)))
            if frame.stage == "gone":
                frames.append((screen, None))
        self.loop.call_soon_threadsafe(self._deliver, frames, self.picture.quiet_for(now))

    def wake(self) -> None:
        try:
            for ref in self.picture.tables if self.picture and self.screens else ():
                playing.settle_overdue(ref)
                self.changes.append(fanout.Change(*ref))
        except OUTAGES:
            self.loop.call_soon_threadsafe(self._deliver, [], RETRY_SECONDS)
            raise
        self.flush()

    def _deliver(self, frames: list[tuple[Screen, str | None]], quiet_for: float | None) -> None:
        for screen, text in frames:
            if screen.outbox.qsize() <= BACKLOG:
                screen.outbox.put_nowait(text if screen.outbox.qsize() < BACKLOG else None)
        if self.alarm:
            self.alarm.cancel()
        if quiet_for is not None:
            self.alarm = self.loop.call_later(quiet_for + 0.005, in_background, self.wake)


def enter(screen: Screen, loop: asyncio.AbstractEventLoop) -> None:
    if screen.session_id not in _rooms:
        _rooms[screen.session_id] = Room(screen.session_id, loop)
    room = _rooms[screen.session_id]
    room.screens.add(screen)
    if screen.device:
        presence.heard(screen.device)
        room.flush_due = True
        fanout.tell(fanout.Change(screen.session_id, answers=True))
    room.flush(screen)


def leave(screen: Screen) -> None:
    if room := _rooms.get(screen.session_id):
        room.screens.discard(screen)
        if not room.screens:
            del _rooms[screen.session_id]
        if screen.device and screen.device not in {other.device for other in room.screens}:
            presence.lost(screen.device)
            fanout.tell(fanout.Change(screen.session_id, answers=True))


def receive(screen: Screen, raw: str | bytes) -> None:
    screen.recheck_if_due()
    room = _rooms[screen.session_id]
    room.flush_due = True  # the flush below will cover whatever the command changes
    viewer = screen.viewer
    reply = commands.perform(viewer.actor, screen.session_id, raw) if viewer else None
    room.flush(screen, reply)


def open_rooms() -> list[Room]:
    return list(_rooms.values())


def hear_from_elsewhere(change: fanout.Change) -> None:
    _on_change(change, unread=change.table is not None and not change.answers)


def _on_change(change: fanout.Change, *, unread: bool = False) -> None:
    if room := _rooms.get(change.session_id):
        (room.unread if unread else room.changes).append(change)
        if not room.flush_due:
            room.flush_due = True
            in_background(room.flush)


def in_background(job: Callable[..., None], *arguments: object) -> Future[None]:
    return live_thread.submit(_guarded, job, *arguments)


def _guarded(job: Callable[..., None], *arguments: object) -> None:
    try:
        job(*arguments)
    except Exception:
        logger.exception("Live screens could not be updated")
        connection.close()


fanout.listen(_on_change)
