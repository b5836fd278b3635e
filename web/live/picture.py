"""One session, read once and drawn for any number of screens."""

from collections.abc import Callable, Hashable
from datetime import datetime
from functools import cached_property
from uuid import UUID

from django.utils import timezone

from debrief import reading
from debrief.planning import debrief_of
from debrief.views import DebriefView
from sessions_app import network, playing
from sessions_app.actors import SYSTEM
from sessions_app.attendance import roll_call
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Device, Participant, Session, Stage
from web.live.boards import Board
from web.live.drawing import Pen

Regions = dict[str, str]


class Picture:
    """Good until the session changes. A move changes only a table, so it costs no query here."""

    def __init__(self, session_id: UUID) -> None:
        self.session_id = session_id
        sessions = Session.objects.select_related("group__organisation").filter(pk=session_id)
        self.tables = [ref for session in sessions for ref in store.tables_of(session)]
        for ref in self.tables:
            playing.look(SYSTEM, ref)
        # Read after the tables, whose overdue timers may have ended play.
        self.session = sessions.first() if self.tables else None
        if self.session and self.session.stage == Stage.DEBRIEF:
            debrief_of(self.session)  # which may start its clock
        self._drawn: dict[Hashable, Regions] = {}
        self._answered: dict[Hashable, Regions] = {}
        self._pens: dict[TableRef, Pen] = {}
        self._boards: dict[TableRef, tuple[tuple[int, str | None], Board]] = {}

    def once(self, key: Hashable, draw: Callable[[], Regions], *, answers: bool = False) -> Regions:
        """Regions that no move changes. Those that show `answers` last only until the next one."""
        drawn = self._answered if answers else self._drawn
        if key not in drawn:
            assert self.session
            with timezone.override(self.session.group.organisation.zone):
                drawn[key] = draw()
        return drawn[key]

    def forget_answers(self) -> None:
        self._answered.clear()
        for name in ("responses", "debrief"):
            self.__dict__.pop(name, None)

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
        key, board = self._boards.get(table.ref, (None, None))
        if board is None or key != (table.number, table.warning(now)):
            board = Board(table, now, self.pen(table))
            self._boards[table.ref] = ((table.number, table.warning(now)), board)
        return board

    @cached_property
    def people(self) -> list[Participant]:
        return roll_call(SYSTEM, self.session_id)

    @cached_property
    def members(self) -> dict[int, list[Participant]]:
        """Who is at each table that is in use, by its number."""
        seated = [(p.table.number, p) for p in self.people if p.table and p.is_here]
        members = {ref.number: [p for at, p in seated if at == ref.number] for ref in self.tables}
        in_use = {n: at for n, at in members.items() if at or self.table(n).state}
        return in_use or {1: []}

    @cached_property
    def devices(self) -> dict[int, Device]:
        return {device.pk: device for person in self.people for device in person.devices.all()}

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
