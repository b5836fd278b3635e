"""Moves at a live table: made by people, made by the clock, and taken back."""

import random
from datetime import datetime

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from games.contract import CLOCK, Move
from games.dice import Dice, ThrownDice, TypedDice
from people.refusals import Invalid, Refused
from people.text import clean_text
from sessions_app import stages, wording
from sessions_app.access import check_facilitator, check_stage, check_table
from sessions_app.actors import SYSTEM, Actor, Player
from sessions_app.log import controls, store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.log.store import Draft
from sessions_app.models import Stage
from sessions_app.seating import check_roles

TEXT_LIMIT = 1_000
LINE_LIMIT = 10_000

SERVER_DICE = ThrownDice(random.SystemRandom().randint)


def look(actor: Actor, ref: TableRef) -> Snapshot:
    check_table(actor, store.read(ref))
    return settle_overdue(ref)


def make_move(actor: Actor, ref: TableRef, data: object, request_id: str | None = None) -> Snapshot:
    """Sending the same `request_id` again changes nothing, so a client may always retry."""

    def write(snapshot: Snapshot, now: datetime) -> Draft:
        check_table(actor, snapshot)
        check_stage(snapshot.stage, Stage.PLAY)
        if snapshot.clock.paused:
            raise Refused(_("The game is paused. Try again when it restarts."), "paused")
        with wording.refusals(snapshot.lesson):
            move = snapshot.game.parse(data)
            _check_seat(actor, snapshot, move)
            _check_room(snapshot, move, now)
            return _draft(snapshot, move)

    settle_overdue(ref)
    return store.append(ref, actor, write, request_id, if_over=stages.debrief_if_all_over)


def settle_overdue(ref: TableRef) -> Snapshot:
    def write(snapshot: Snapshot, now: datetime) -> Draft | None:
        due = snapshot.due(now)
        return _draft(snapshot, due.timer.move) if due and due.countdown.ran_out(now) else None

    return store.append(ref, SYSTEM, write, if_over=stages.debrief_if_all_over)


def undo(actor: Actor, ref: TableRef, line: int, request_id: str | None = None) -> Snapshot:
    """Take back the last move. Naming its line stops a second click from taking back another."""

    def write(snapshot: Snapshot, now: datetime) -> Draft:
        _check_running(actor, snapshot)
        if line != snapshot.last_move:
            raise Refused(_("That is no longer the last move, so nothing was undone."), "stale")
        return Draft([controls.Rewound(to=line - 1)])

    return store.append(ref, actor, write, request_id)


def set_pace(actor: Actor, ref: TableRef, pace: controls.Pace) -> Snapshot:
    def write(snapshot: Snapshot, now: datetime) -> Draft:
        _check_running(actor, snapshot)
        return Draft([controls.PaceSet(pace)])

    return store.append(ref, actor, write)


def _check_running(actor: Actor, snapshot: Snapshot) -> None:
    check_table(actor, snapshot)
    check_facilitator(actor)
    check_stage(snapshot.stage, Stage.PLAY)


def _check_seat(actor: Actor, snapshot: Snapshot, move: Move) -> None:
    if move.by == CLOCK or (
        isinstance(actor, Player) and move.by not in snapshot.roles_of(actor.participant_id)
    ):
        raise PermissionDenied(_("You can only play your own voice."))
    if move.dice and not snapshot.pace.real_dice:
        raise Invalid(_("Aside rolls the dice at this table, so leave them out."), "dice")
    check_roles(snapshot.lesson, move.new_seats)


def _check_room(snapshot: Snapshot, move: Move, now: datetime) -> None:
    if snapshot.winds_up(move.name):
        return
    if snapshot.out_of_time(now):
        raise Refused(_("Time is up. Add a few minutes to play another scene."), "time_up")
    if snapshot.number >= LINE_LIMIT:
        raise Refused(_("This table’s log is full. It’s time for the debrief."), "log_full")


def _draft(snapshot: Snapshot, move: Move) -> Draft:
    words = {
        field: cleaned
        for field, text in move.words.items()
        if (cleaned := clean_text(text, TEXT_LIMIT, field))
    }
    dice: Dice = TypedDice(move.dice) if snapshot.pace.real_dice else SERVER_DICE
    return Draft(snapshot.game.decide(snapshot.state, move, dice), move.name, move.by, words)
