"""Moves at a live table: made by people, made by the clock, and taken back."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from games.contract import CLOCK, Move
from people.refusals import Refused
from sessions_app import practice, stages, timekeeping, wording
from sessions_app.access import check_facilitator, check_stage, check_table, is_facilitator
from sessions_app.actors import SYSTEM, Actor, Player, anonymous
from sessions_app.concerns import lines
from sessions_app.content.cards import check_ready_made
from sessions_app.log import controls, store
from sessions_app.log.drafting import Draft, draft_move
from sessions_app.log.inserting import NewLine
from sessions_app.log.snapshot import Due, Snapshot, TableRef
from sessions_app.models import UNDER_WAY, Stage
from sessions_app.models.session import unbelievable
from sessions_app.seating import check_roles

LINE_LIMIT = 10_000
Key = TypeVar("Key")
Sent = tuple[Actor, TableRef, object, str]  # as `make_move` takes them


def look(actor: Actor, ref: TableRef) -> Snapshot:
    check_table(actor, store.read(ref))
    return settle_overdue(ref)


def make_move(actor: Actor, ref: TableRef, data: object, request_id: str | None = None) -> Snapshot:
    """Sending the same `request_id` again changes nothing, so a client may always retry."""
    settle_overdue(ref)
    write = partial(_draft, actor, data)

    def typed(table: Snapshot) -> tuple[str, Collection[str]]:
        move = table.game.parse(data)
        return move.by, move.words.values()

    with lines.heard_even_if_refused(actor, ref, typed):
        after = store.append(ref, actor, write, request_id, stages.debrief_if_all_finished)
        check_table(actor, after)  # or someone else's `request_id` would show them the table
        return after


def make_together(moves: Mapping[Key, Sent]) -> list[Key]:
    """Makes those that are plainly legal in one write, and names them. The rest are untouched,
    for `make_move`, which knows what to do about a timer, a stale cache, a retry or a refusal."""
    now, chosen, tables = timezone.now(), {}, set()
    for key, (actor, ref, data, request_id) in moves.items():
        with suppress(Refused, PermissionDenied, Http404):
            table = store.peek(ref)
            if not (ref in tables or _overdue(table, now) or _time_in_doubt(table, now)):
                new = NewLine(table, _draft(actor, data, table, now), actor, now, request_id)
                if after := store.usual(new):
                    chosen[key] = new, after
        tables.add(ref)  # so that a table's moves keep their order
    if chosen:
        with suppress(IntegrityError):
            store.append_usual(list(chosen.values()))
            return list(chosen)
    return []


def settle_overdue(ref: TableRef) -> Snapshot:
    def write(snapshot: Snapshot, now: datetime) -> Draft | None:
        due = _overdue(snapshot, now)
        if due is None:
            return None
        if due.move is None:
            return stages.stopping_line(snapshot, now)
        return draft_move(snapshot, due.move)._replace(author=due.author)

    if _time_in_doubt(store.peek(ref), timezone.now()):
        timekeeping.check(ref.session_id)
    before = store.peek(ref)
    after = store.append(ref, SYSTEM, write, if_finished=stages.debrief_if_all_finished)
    # At the bell, closing the scene makes stopping the table due in its turn.
    return settle_overdue(ref) if after.last_call and after.number > before.number else after


def quiet_for(snapshot: Snapshot, now: datetime) -> float | None:
    """Seconds until the passing of time alone changes what this table shows."""
    waits = snapshot.warnings_to_come(now)
    if (due := _next_step(snapshot, now)) and not due.countdown.paused:
        waits.append(max(due.countdown.remaining(now), 0))
    return min(waits, default=None)


def undo(actor: Actor, ref: TableRef, line: int) -> Snapshot:
    """Take back the last move. Naming its line stops a second click from taking back another."""

    def write(snapshot: Snapshot, now: datetime) -> Draft:
        _check_running(actor, snapshot)
        if line != snapshot.last_move:
            raise Refused(_("That move can no longer be undone, so nothing changed."), "stale")
        return Draft([controls.Rewound(to=line - 1)])

    return store.append(ref, actor, write)


def set_pace(actor: Actor, ref: TableRef, pace: controls.Pace) -> Snapshot:
    def write(snapshot: Snapshot, now: datetime) -> Draft:
        _check_running(actor, snapshot)
        return Draft([controls.PaceSet(pace)])

    return store.append(ref, actor, write)


def _draft(actor: Actor, data: object, snapshot: Snapshot, now: datetime) -> Draft:
    check_table(actor, snapshot)
    check_stage(snapshot.stage, Stage.PLAY)
    if snapshot.paused:
        raise Refused(_("The game is paused. Try again when it restarts."), "paused")
    with wording.refusals(snapshot.lesson):
        move = snapshot.game.parse(data)
        _check_move(actor, snapshot, move)
        _check_room(snapshot, move, now)
        draft = lines.screened(actor, snapshot, draft_move(snapshot, move))
    # Passing is a student's right, so the log doesn't say who asked.
    return draft._replace(author=anonymous(actor)) if move.name == "pass" else draft


def _time_in_doubt(snapshot: Snapshot, now: datetime) -> bool:
    return snapshot.stage in UNDER_WAY and unbelievable(snapshot.at or now, now)


def _overdue(snapshot: Snapshot, now: datetime) -> Due | None:
    due = _next_step(snapshot, now)
    return due if due and due.countdown.ran_out(now) else None


def _next_step(snapshot: Snapshot, now: datetime) -> Due | None:
    due = snapshot.due(now)
    if not snapshot.rehearsal:
        return due
    steps = [step for step in (due, practice.due(snapshot, now)) if step]
    return min(steps, key=lambda step: step.countdown.remaining(now), default=None)


def _check_running(actor: Actor, snapshot: Snapshot) -> None:
    check_table(actor, snapshot)
    check_facilitator(actor)
    check_stage(snapshot.stage, Stage.PLAY)


def check_seat(actor: Actor, snapshot: Snapshot, seat: str) -> None:
    if seat == CLOCK or (
        isinstance(actor, Player) and seat not in snapshot.moves_for(actor.participant_id)
    ):
        raise PermissionDenied(_("You can only play your own part."))


def _check_move(actor: Actor, snapshot: Snapshot, move: Move) -> None:
    check_seat(actor, snapshot, move.by)
    check_roles(snapshot.lesson, move.new_seats)
    if not is_facilitator(actor):
        if move.name in snapshot.lesson.facilitator_moves:
            raise PermissionDenied(_("That waits for your facilitator’s go-ahead."))
        check_ready_made(snapshot.lesson, move, snapshot.seats)


def _check_room(snapshot: Snapshot, move: Move, now: datetime) -> None:
    if snapshot.stopped or (snapshot.out_of_time(now) and move.name in snapshot.game.opening_moves):
        raise Refused(_("Time is up. Add a few minutes to play another scene."), "time_up")
    if snapshot.number - snapshot.base >= LINE_LIMIT:
        raise Refused(_("This table’s log is full. It’s time for the debrief."), "log_full")
