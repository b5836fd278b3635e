"""A session's way from scheduled, through open, play and debrief, to ended."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from games.registry import GAMES
from people.models import Action, Staff
from people.refusals import Refused
from sessions_app import attendance, auditing, joining, sequels, tabling, wording
from sessions_app.access import get_session, run_session
from sessions_app.actors import SYSTEM, Actor
from sessions_app.clock import before_the_bell, set_clock
from sessions_app.content.cards import characters, set_up_moves
from sessions_app.countdown import Countdown
from sessions_app.log import controls, store
from sessions_app.log.drafting import Draft, draft_move
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.meetings import running
from sessions_app.models import Device, Pulse, Session, Stage, Table
from sessions_app.seating import check_roles

closed = Signal()  # with `session`, in the transaction that ends it


@transaction.atomic
def open_session(actor: Staff, session_id: UUID) -> Session:
    session = run_session(actor, session_id, Stage.SCHEDULED, Stage.OPEN)
    if session.stage == Stage.OPEN:
        return session
    session.stage = Stage.OPEN
    attendance.enlist(session, list(session.group.students.all()))
    joining.hand_out_codes(session)
    session.save()
    Pulse.objects.create(session=session)
    if session.continues:
        sequels.carry_over(actor, session, session.continues)
    tabling.regroup(actor, session_id)
    auditing.record(actor, Action.SESSION_RUN, session)
    return session


@transaction.atomic
def start_play(actor: Actor, session_id: UUID, roles: Collection[str] = ()) -> None:
    """Start with the roles that students hold, plus `roles`, which the facilitator will tap for."""
    session, now = run_session(actor, session_id, Stage.OPEN), timezone.now()
    check_roles(session.lesson, roles)
    if session.ends_by and session.ends_by <= now:  # it is being run on some other day
        session.ends_by = None
    session.stage = Stage.PLAY
    countdown = before_the_bell(session, Countdown.of(session.play_minutes * 60, now), now)
    if countdown.remaining(now) <= 0:
        message = _("There’s no time to play and still debrief before the bell. You can ignore it.")
        raise Refused(message, "bell")
    in_use = session.tables.exclude(members=None).first() or session.tables.earliest("number")
    session.tables.filter(members=None, previous=None).exclude(pk=in_use.pk).delete()
    session.participants.update(kept_place=None)  # whoever comes now is a latecomer
    running.begin(session)
    set_clock(actor, session, "started", countdown)
    tables = list(session.tables.all())
    for table in tables:
        _start_table(actor, session, table, roles, alone=len(tables) == 1)


def _start_table(
    actor: Actor, session: Session, row: Table, roles: Collection[str], *, alone: bool
) -> None:
    ref, lesson = TableRef.of(row), session.lesson
    if not GAMES[lesson.game].late_seats:  # this is their last chance of a part to themselves
        for person in row.members.filter(seats=None, devices__status=Device.Status.ACTIVE):
            tabling.give_part(session, person, row)
    tabling.hand_on_host(session, row)
    store.append_control(ref, actor, controls.SeatsChanged())
    table = store.read(ref)
    pace = controls.PaceSet(_first_pace(session, table))
    if table.state:
        store.append_control(ref, actor, pace)
        return
    wanted = {*roles, *(holder.role for holder in table.holders)} & {*lesson.role_ids}
    if wanted:
        wanted.update(list(characters(lesson))[:1])  # whom the rest of a cast is related through
    # Other parts are tapped for, by a student host or, in one-to-one work, by the facilitator.
    made_up = not alone or row.members.count() < table.game.min_seats
    while made_up and len(wanted) < table.game.min_seats:
        wanted.add(next(role for role in lesson.casting if role not in wanted))
    seats = tuple(role for role in lesson.role_ids if role in wanted)
    with wording.refusals(lesson):
        table.game.check_seats(seats)
    store.append(ref, actor, lambda *_: Draft([controls.GameStarted(seats), pace]))
    store.append_moves(ref, actor, map(table.game.parse, set_up_moves(lesson, seats)))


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
            store.append(ref, actor, stopping_line)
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
        store.append(ref, actor, closing_move)
    auditing.record_change(actor, session)


def stopping_line(table: Snapshot, now: datetime) -> Draft | None:
    if table.game.between_scenes(table.state):
        return Draft([controls.Stopped()])
    return closing_move(table, now)


def closing_move(table: Snapshot, now: datetime) -> Draft | None:
    move = table.game.wind_up(table.state)
    return draft_move(table, move) if move else None


def debrief_if_all_finished(session_id: UUID) -> None:
    session = get_session(SYSTEM, session_id, lock=True)
    if session.stage == Stage.PLAY and all(
        store.read(ref).finished for ref in store.tables_of(session)
    ):
        session.stage = Stage.DEBRIEF
        whole_debrief = Countdown.of(session.debrief_today.total_seconds(), timezone.now())
        set_clock(SYSTEM, session, "debrief", whole_debrief)


@transaction.atomic
def end_session(actor: Actor, session_id: UUID) -> None:
    """From play too. The closing screen then does the stepping out of role."""
    if run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF, Stage.ENDED).is_live:
        close(actor, session_id)


def close(actor: Actor, session_id: UUID, *, left_at: datetime | None = None) -> None:
    """`left_at` is when the group went, if nobody ended it then."""
    if run_session(actor, session_id).stage == Stage.PLAY:
        stop_play(actor, session_id)
    session, now = run_session(actor, session_id), timezone.now()
    session.stage, session.ended_at = Stage.ENDED, left_at or now
    session.code = session.joining_until = None
    session.participants.update(code=None, stepped_out=False)
    running.close(session, left_at or now, left_running=left_at is not None)
    session.changed_at, session.review_due = now, True
    session.words_unread = Device.objects.filter(participant__session=session).exists()
    set_clock(actor, session, "abandoned" if left_at else "ended", Countdown())
    closed.send(Session, session=session)


def reopen(actor: Staff, session: Session, countdown: Countdown) -> None:
    """Back into the debrief, with new codes and every name free."""
    Device.objects.filter(participant__session=session).update(status=Device.Status.LAPSED)
    session.pairings.all().delete()
    running.begin(session)
    session.stage, session.ended_at, session.ends_by = Stage.DEBRIEF, None, None
    session.cleared_at = None
    auditing.record(actor, Action.SESSION_RUN, session)
    joining.hand_out_codes(session)
    set_clock(actor, session, "reopened", countdown)
    store.append_to_all(session, actor, controls.SeatsChanged())
