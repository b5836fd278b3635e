"""A session's way from scheduled, through open, play and debrief, to ended."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Staff
from people.refusals import Refused
from sessions_app import attendance, codes, sequels, wording
from sessions_app.access import get_session, run_session
from sessions_app.actors import SYSTEM, Actor
from sessions_app.clock import set_clock
from sessions_app.content.cards import set_up_moves
from sessions_app.countdown import Countdown
from sessions_app.joining import JOINING_WINDOW
from sessions_app.log import controls, store
from sessions_app.log.drafting import Draft, draft_move
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Session, Stage
from sessions_app.seating import check_roles


@transaction.atomic
def open_session(actor: Staff, session_id: UUID) -> Session:
    session = run_session(actor, session_id, Stage.SCHEDULED, Stage.OPEN)
    if session.stage == Stage.OPEN:
        return session
    session.stage = Stage.OPEN
    session.code = None if session.group.is_therapy else codes.new_code()
    session.joining_until = timezone.now() + JOINING_WINDOW
    session.save()
    attendance.enlist(session, list(session.group.students.all()))
    if session.continues:
        sequels.carry_over(session, session.continues)
    else:
        session.tables.create(number=1)
    first_line = controls.TableOpened(controls.FORMAT, session.lesson.game, session.lesson.options)
    store.append_to_all(session, actor, first_line)
    return session


@transaction.atomic
def start_play(actor: Actor, session_id: UUID, roles: Collection[str] = ()) -> None:
    """Start with the roles that students hold, plus `roles`, which the facilitator will tap for."""
    session = run_session(actor, session_id, Stage.OPEN)
    check_roles(session.lesson, roles)
    session.stage = Stage.PLAY
    set_clock(actor, session, "started", Countdown.of(session.play_minutes * 60, timezone.now()))
    for ref in store.tables_of(session):
        _start_table(actor, session, ref, roles)


def _start_table(actor: Actor, session: Session, ref: TableRef, roles: Collection[str]) -> None:
    table = store.read(ref)
    events: list[controls.Control] = [controls.PaceSet(_first_pace(session, table))]
    if table.state:
        store.append(ref, actor, lambda *_: Draft(events))
        return
    wanted = {*roles, *(holder.role for holder in table.holders)}
    seats = [role for role in table.lesson.role_ids if role in wanted]
    with wording.refusals(table.lesson):
        table.game.check_seats(seats)
    store.append(ref, actor, lambda *_: Draft([controls.GameStarted(tuple(seats)), *events]))
    store.append_moves(ref, actor, map(table.game.parse, set_up_moves(table.lesson, seats)))


def _first_pace(session: Session, table: Snapshot) -> controls.Pace:
    if session.rehearsal:  # practice players need no time to think
        return controls.Pace(contest_seconds=4)
    if session.relaxed or session.group.is_therapy:
        return controls.Pace(0, 0, session.real_dice)
    if not table.devices:  # on one screen, the facilitator needs time to tap for everyone
        return controls.Pace(contest_seconds=0, real_dice=session.real_dice)
    return controls.Pace(real_dice=session.real_dice)


@transaction.atomic
def stop_play(actor: Actor, session_id: UUID) -> None:
    """Go to the debrief now, closing any open scene as it stands. The games can be continued."""
    session = run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF)
    for ref in store.tables_of(session):
        while not store.read(ref).finished:
            store.append(ref, actor, _stopping_line)
    debrief_if_all_finished(session_id)


@transaction.atomic
def end_games(actor: Actor, session_id: UUID) -> None:
    """End every table's game for good, which reveals any secret."""
    session = run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF, Stage.ENDED)
    if hasattr(session, "sequel"):
        raise Refused(_("This game goes on in a later session. End it there."), "continued")
    if session.stage == Stage.PLAY:
        stop_play(actor, session_id)
    for ref in store.tables_of(session):
        store.append(ref, actor, _closing_move)


def _stopping_line(table: Snapshot, now: datetime) -> Draft | None:
    if table.game.between_scenes(table.state):
        return Draft([controls.Stopped()])
    return _closing_move(table, now)


def _closing_move(table: Snapshot, now: datetime) -> Draft | None:
    move = table.game.wind_up(table.state)
    return draft_move(table, move) if move else None


def debrief_if_all_finished(session_id: UUID) -> None:
    session = get_session(SYSTEM, session_id, lock=True)
    if session.stage == Stage.PLAY and all(
        store.read(ref).finished for ref in store.tables_of(session)
    ):
        session.stage = Stage.DEBRIEF
        whole_debrief = Countdown.of(session.debrief_minutes * 60, timezone.now())
        set_clock(SYSTEM, session, "debrief", whole_debrief)


@transaction.atomic
def end_session(actor: Actor, session_id: UUID) -> None:
    """Only from the debrief, so that nobody leaves without stepping out of role."""
    session = run_session(actor, session_id, Stage.DEBRIEF, Stage.ENDED)
    if session.stage == Stage.DEBRIEF:
        session.stage, session.ended_at = Stage.ENDED, timezone.now()
        session.code = session.joining_until = None
        session.participants.update(code=None)
        set_clock(actor, session, "ended", Countdown())
