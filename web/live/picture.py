"""One session, read once and drawn for any number of screens."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property, lru_cache
from uuid import UUID
from weakref import WeakValueDictionary

from django.db import transaction
from django.utils import timezone

from debrief import reading
from debrief.planning import debrief_of
from debrief.views import DebriefView
from sessions_app import network, playing, signals
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Session, Stage
from sessions_app.progress import Progress, progress_of
from web.live.boards import Board
from web.live.drawing import Pen
from web.live.roll import Person, read_roll

Regions = dict[str, str]
# A page also shows what changes unannounced, such as a group's name.
PAGE_TRUSTS_SECONDS = 5


class Picture:
    """A move changes only a table, so it costs no query here. Hold `lock` to use one."""

    def __init__(self, session_id: UUID) -> None:
        self.session_id, self.lock = session_id, threading.Lock()
        self.session: Session | None = None
        self.tables: list[TableRef] = []
        self._progress: Progress | None = None
        self._read_at = 0.0
        self._drawn: dict[Hashable, Regions] = {}
        self._answered: dict[Hashable, Regions] = {}
        self._pens: dict[TableRef, Pen] = {}
        self._boards: dict[TableRef, tuple[tuple[int, str | None], Board]] = {}

    def refresh(self, *, whole: bool = False) -> None:
        """One query, unless the session has changed."""
        now = self._settle_tables()
        before, self._progress = self._progress, None  # in case reading fails half-way
        if not whole and before and now and before.changes == now.changes:
            if before.answers != now.answers:
                self._forget_answers()
        else:
            self._read_session(now)
            # If it changed meanwhile, its row may be ahead of its tables.
            while now and (later := self._settle_tables()) and later.changes != now.changes:
                self._read_session(now := later)
        self._progress = now

    def once(self, key: Hashable, draw: Callable[[], Regions], *, answers: bool = False) -> Regions:
        """Regions that no move changes. With `answers`, an answer or an arrival does."""
        drawn = self._answered if answers else self._drawn
        if key not in drawn:
            assert self.session
            with timezone.override(self.session.group.organisation.zone):
                drawn[key] = draw()
        return drawn[key]

    def quiet_for(self, now: datetime) -> float | None:
        waits = [playing.quiet_for(store.peek(ref), now) for ref in self.tables]
        return min((wait for wait in waits if wait is not None), default=None)

    def table(self, number: int) -> Snapshot:
        return store.peek(TableRef(self.session_id, number))

    def pen(self, table: Snapshot) -> Pen:
        pen = self._pens.get(table.ref)
        if pen is None or pen.lesson is not table.lesson:  # a player has renamed their character
            pen = self._pens[table.ref] = Pen(table.lesson)
        return pen

    def board(self, table: Snapshot, now: datetime) -> Board:
        moment = (table.number, table.warning(now))
        drawn_at, board = self._boards.get(table.ref, (None, None))
        if board is None or drawn_at != moment:
            self.pen(table).turn_page()
            board = Board(table, now, self.pen(table))
            self._boards[table.ref] = (moment, board)
        return board

    @cached_property
    def people(self) -> list[Person]:
        return read_roll(self.session_id)

    @cached_property
    def members(self) -> dict[int, list[Person]]:
        """Who is at each table that is in use, by its number."""
        here = [person for person in self.people if person.is_here]
        members = {ref.number: [p for p in here if p.table == ref.number] for ref in self.tables}
        in_use = {n: at for n, at in members.items() if at or self.table(n).state}
        return in_use or {1: []}

    @cached_property
    def devices(self) -> dict[int, Person]:
        """Whose each is, whether it is in or waiting."""
        return {
            pk: each for each in self.people for pk in (each.device, each.waiting, each.away) if pk
        }

    @cached_property
    def concerns(self) -> int:
        """How many are waiting for the facilitator."""
        return signals.concerns_waiting(self.session_id)

    @cached_property
    def reach(self) -> dict[str, object]:
        return {"open": network.is_open(), "addresses": network.addresses()}

    @cached_property
    def outline(self) -> DebriefView:
        assert self.session
        return reading.outline(self.session)

    @cached_property
    def responses(self) -> reading.Responses:
        assert self.session
        return reading.responses(self.session)

    @cached_property
    def debrief(self) -> DebriefView:
        """As the facilitator may see it."""
        return reading.for_facilitator(self.outline, self.responses)

    def _settle_tables(self) -> Progress | None:
        """Overdue timers go first, since they may end play."""
        while progress := progress_of(self.session_id):
            lines = {TableRef(self.session_id, n): line for n, line in progress.lines.items()}
            known = {ref: store.up_to(ref, line).number for ref, line in lines.items()}
            if all(playing.settle_overdue(ref).number == line for ref, line in known.items()):
                break
        return progress

    def _read_session(self, progress: Progress | None) -> None:
        self._read_at = time.monotonic()
        self._forget_answers()
        self._forget("reach", "outline")
        self._drawn.clear()
        self._boards.clear()
        sessions = Session.objects.select_related("group__organisation").filter(pk=self.session_id)
        self.session = sessions.first() if progress else None
        self.tables = [TableRef(self.session_id, n) for n in progress.lines] if progress else []
        if self.session and self.session.stage == Stage.DEBRIEF:
            debrief_of(self.session)  # which may start its clock

    def _forget_answers(self) -> None:
        self._answered.clear()
        self._forget("people", "members", "devices", "responses", "debrief", "concerns")

    def _forget(self, *properties: str) -> None:
        for name in properties:
            self.__dict__.pop(name, None)


_in_use = WeakValueDictionary[UUID, Picture]()


@lru_cache(maxsize=100)  # which keeps one between polls, when no socket does
def shared(session_id: UUID) -> Picture:
    return _in_use.setdefault(session_id, Picture(session_id))


@contextmanager
def for_a_page(session_id: UUID, *, whole: bool = False) -> Iterator[Picture]:
    # What a transaction sees may never be committed, so nobody else may be shown it.
    picture = shared(session_id) if transaction.get_autocommit() else Picture(session_id)
    with picture.lock:
        picture.refresh(whole=whole or time.monotonic() > picture._read_at + PAGE_TRUSTS_SECONDS)
        yield picture
