"""One table, for its students, a shared screen, or a facilitator who is at it."""

from datetime import datetime
from functools import partial

from sessions_app import secrets
from sessions_app.access import is_facilitator
from sessions_app.actors import Player
from sessions_app.clock import reading
from sessions_app.log.folding import RECENT_LINES
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import Session, Stage
from sessions_app.seating import can_be_taken
from web.live.boards import finales
from web.live.drawing import macros
from web.live.frames import Frame, Watcher
from web.live.layouts import console, debrief
from web.live.picture import Picture, Regions


def draw(picture: Picture, session: Session, frame: Frame, actor: Watcher, now: datetime) -> None:
    assert frame.table
    table = picture.table(frame.table)
    frame.line = table.number
    pen, clock = picture.pen(table), macros("live/clock.html")
    frame.regions |= picture.once(
        ("surround", actor, frame.table, table.lesson, table.seats),
        partial(_surround, picture, session, table, actor),
        answers=True,
    )
    if session.stage in (Stage.OPEN, Stage.DEBRIEF) and not is_facilitator(actor):
        follow = partial(debrief.following, picture, session, table, actor)
        frame.regions |= picture.once((actor, frame.table), follow, answers=True)
    if table.message:
        frame.regions["message"] = pen(clock.message, table.message, table.message_line)
    if session.stage == Stage.PLAY:
        _in_play(picture, frame, table, actor, now)
    elif session.stage == Stage.DEBRIEF:
        frame.regions["held"] = pen(clock.paused) if table.held else ""
        if not picture.outline.current or picture.outline.recapping:
            frame.regions["finale"] = finales([table], picture.pen)


def _in_play(
    picture: Picture, frame: Frame, table: Snapshot, actor: Watcher, now: datetime
) -> None:
    board, due = picture.board(table, now), table.countdown(now)
    frame.timers["table"] = reading(due.countdown, now) if due else None
    frame.context, frame.real_dice = board.context, table.pace.real_dice
    frame.host, frame.spotlight = table.game.host, board.spotlight
    frame.offers, frame.secrets = board.student_offers, secrets.may_see(actor, table)
    frame.regions |= board.shared
    if isinstance(actor, Player):
        frame.roles = table.moves_for(actor.participant_id)
    else:
        frame.roles = [*table.seats, table.game.host]
    if table.game.host in frame.roles:
        frame.regions |= board.host
    if is_facilitator(actor):
        pen = picture.pen(table)
        frame.offers, frame.last_move = board.offers, table.last_move
        frame.regions["pace"] = pen(macros("live/clock.html").pace, table.pace)
        frame.regions["lines"] = console.typed_lines(pen, table, RECENT_LINES)


def _surround(picture: Picture, session: Session, table: Snapshot, actor: Watcher) -> Regions:
    regions, number = {}, table.ref.number
    me = picture.devices[actor.device_id] if isinstance(actor, Player) else None
    several = len(picture.members) > 1
    if me:
        seat = macros("live/seat.html")
        roles = [] if several else can_be_taken(table, me.pk)
        regions["me"] = seat.me(
            session, table, me, roles, picture.members[number] if several else ()
        )
    if table.shared_device or me is None:
        regions["tablemates"] = macros("live/seat.html").tablemates(picture.members[number])
    if several:
        regions["place"] = macros("live/seat.html").place(number)
    if is_facilitator(actor):
        regions["caution"] = macros("live/console.html").caution() if table.devices else ""
    return regions
