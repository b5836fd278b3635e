"""A session's way from scheduled, through open, play and debrief, to ended."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from games.dice import TypedDice
from people.models import Staff
from sessions_app import attendance, codes, wording
from sessions_app.access import get_session, run_session
from sessions_app.actors import SYSTEM, Actor
from sessions_app.clock import set_clock
from sessions_app.countdown import Countdown
from sessions_app.joining import JOINING_WINDOW
from sessions_app.log import controls, store
from sessions_app.log.snapshot import Snapshot
from sessions_app.log.store import Draft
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
    session.tables.create(number=1)
    attendance.enlist(session, list(session.group.students.all()))
    first_line = controls.TableOpened(controls.FORMAT, session.lesson.game, options={})
    store.append_to_all(session, actor, first_line)
    return session


@transaction.atomic
def start_play(actor: Actor, session_id: UUID, roles: Collection[str] = ()) -> None:
    """Start with the roles that students hold, plus `roles`, which the facilitator will tap for."""
    session = run_session(actor, session_id, Stage.OPEN)
    check_roles(session.lesson, roles)

    def start(snapshot: Snapshot, now: datetime) -> Draft:
        wanted = {*roles, *(holder.role for holder in snapshot.holders)}
        seats = tuple(role.id for role in session.lesson.roles if role.id in wanted)
        with wording.refusals(session.lesson):
            snapshot.game.start(seats, snapshot.options)
        return Draft(
            [controls.GameStarted(seats), controls.PaceSet(_first_pace(session, snapshot))]
        )

    for ref in store.tables_of(session):
        store.append(ref, actor, start)
    session.stage = Stage.PLAY
    set_clock(actor, session, "started", Countdown.of(session.play_minutes * 60, timezone.now()))


def _first_pace(session: Session, snapshot: Snapshot) -> controls.Pace:
    if session.group.is_therapy:
        return controls.Pace(0, 0, session.real_dice)
    if not snapshot.devices:  # on one screen, the facilitator needs time to tap for everyone
        return controls.Pace(contest_seconds=0, real_dice=session.real_dice)
    return controls.Pace(real_dice=session.real_dice)


@transaction.atomic
def stop_play(actor: Actor, session_id: UUID) -> None:
    """Go to the debrief now, closing any open scene as it stands."""
    session = run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF)
    for ref in store.tables_of(session):
        while not store.read(ref).over:
            store.append(ref, actor, _closing_move)
    debrief_if_all_over(session_id)


def _closing_move(snapshot: Snapshot, now: datetime) -> Draft | None:
    move = snapshot.game.wind_up(snapshot.state)
    if move is None:
        return None
    return Draft(snapshot.game.decide(snapshot.state, move, TypedDice(())), move.name, move.by)


def debrief_if_all_over(session_id: UUID) -> None:
    session = get_session(SYSTEM, session_id, lock=True)
    if session.stage == Stage.PLAY and all(
        store.read(ref).over for ref in store.tables_of(session)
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
