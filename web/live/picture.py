"""One session, read once and drawn for any number of screens."""

from datetime import datetime
from functools import cached_property
from uuid import UUID

from debrief.reading import DebriefView, narrowed, whole_debrief
from people.models import Staff
from sessions_app import network, playing, secrets
from sessions_app.actors import SYSTEM, Player, SharedScreen
from sessions_app.attendance import roll_call
from sessions_app.clock import reading
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Device, Participant, Session, Stage
from sessions_app.seating import can_be_given, can_be_taken
from web.live.boards import Board, finale
from web.live.drawing import Pen, macros
from web.live.frames import Frame, Viewer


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
        self._surrounds: dict[Viewer, dict[str, str]] = {}
        self._pens: dict[TableRef, Pen] = {}
        self._boards: dict[TableRef, tuple[tuple[int, datetime], Board]] = {}

    def frame(self, viewer: Viewer, now: datetime) -> Frame:
        session = self.session
        stage = self._stage(session, viewer) if session else "gone"
        if session is None or stage in ("gone", "waiting"):
            return Frame(stage)
        table = store.peek(self.tables[0])
        if viewer not in self._surrounds:
            self._surrounds[viewer] = self._surround(session, table, viewer)
        frame = Frame(stage, dict(self._surrounds[viewer]), table=table.ref.number)
        frame.timers["clock"] = reading(session.clock, now)
        if stage == Stage.PLAY:
            board = self._board(table, now)
            frame.timers["table"], frame.context = board.timer, board.context
            frame.offers, frame.real_dice = board.student_offers, table.pace.real_dice
            frame.host, frame.spotlight = table.game.host, board.spotlight
            frame.secrets = secrets.may_see(viewer, table)
            frame.regions |= board.shared
            if isinstance(viewer, Player):
                frame.roles = table.roles_of(viewer.participant_id)
            else:
                frame.roles = [*table.seats, table.game.host]
            if table.game.host in frame.roles:
                frame.regions |= board.host
            if isinstance(viewer, Staff):
                frame.offers, frame.last_move = board.offers, table.last_move
                frame.regions["pace"] = self._pen(table)(macros("live/clock.html").pace, table.pace)
        elif stage == Stage.DEBRIEF and not self.debrief.current:
            frame.regions["finale"] = finale(table, self._pen(table))
        return frame

    def quiet_for(self, now: datetime) -> float | None:
        waits = [playing.quiet_for(store.peek(ref), now) for ref in self.tables]
        return min((wait for wait in waits if wait is not None), default=None)

    def _pen(self, table: Snapshot) -> Pen:
        pen = self._pens.get(table.ref)
        if pen is None or pen.lesson is not table.lesson:  # a player has renamed their character
            pen = self._pens[table.ref] = Pen(table.lesson)
        return pen

    @cached_property
    def people(self) -> list[Participant]:
        return roll_call(SYSTEM, self.session_id)

    @cached_property
    def devices(self) -> dict[int, Device]:
        return {device.pk: device for person in self.people for device in person.devices.all()}

    @cached_property
    def debrief(self) -> DebriefView:
        assert self.session
        return whole_debrief(self.session)

    def _stage(self, session: Session, viewer: Viewer) -> str:
        if isinstance(viewer, Player):
            if viewer.device_id not in self.devices:
                return "gone"
            waiting = self.devices[viewer.device_id].status == Device.Status.WAITING
            return "waiting" if waiting else session.stage
        if isinstance(viewer, SharedScreen):
            return session.stage if viewer.session_id == session.pk else "gone"
        return session.stage if viewer.pk == session.facilitator_id else "gone"

    def _board(self, table: Snapshot, now: datetime) -> Board:
        key, board = self._boards.get(table.ref, (None, None))
        if board is None or key != (table.number, now):
            board = Board(table, now, self._pen(table))
            self._boards[table.ref] = ((table.number, now), board)
        return board

    def _surround(self, session: Session, table: Snapshot, viewer: Viewer) -> dict[str, str]:
        """The regions that no move changes."""
        is_staff = isinstance(viewer, Staff)
        me = self.devices[viewer.device_id].participant if isinstance(viewer, Player) else None
        regions = {}
        if session.stage == Stage.DEBRIEF:
            debrief, draw = narrowed(self.debrief, viewer), macros("live/debrief.html")
            regions["debrief"] = (
                draw.leading(session, debrief, self.people)
                if is_staff
                else draw.following(session, debrief, can_answer=me is not None)
            )
        regions["clock"] = macros("live/clock.html").controls(session, is_staff)
        if me:
            roles = can_be_taken(table, me.pk)
            regions["me"] = macros("live/seat.html").me(session, table, me, roles)
        if is_staff:
            draw = macros("live/room.html")
            reach = {"open": network.is_open(), "addresses": network.addresses()}
            regions["requests"] = draw.requests(self.devices.values())
            regions["people"] = draw.people(session, table, self.people, reach, can_be_given)
            if session.stage == Stage.OPEN:
                regions["lobby"] = draw.lobby(session, table, self.people, reach)
        return regions
