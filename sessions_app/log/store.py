"""Reads and appends to logs, through a cache of snapshots that is never trusted on its own.

A write goes to the line after the cached one, so a stale cache collides with the log's unique
number, catches up and tries again. A refusal is believed only from an up-to-date snapshot.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import partial
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from msgspec.structs import replace

from games.contract import Event, Move
from games.registry import GAMES
from people.refusals import Refused
from sessions_app import fanout
from sessions_app.access import lock_session
from sessions_app.actors import Actor
from sessions_app.log import controls, folding
from sessions_app.log.drafting import Draft, draft_move
from sessions_app.log.folding import Line
from sessions_app.log.inserting import NewLine, insert
from sessions_app.log.loading import lines_after, with_seats
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Entry, Mode, Participant, Session, Table

CACHED_TABLES = 4_000

_cache: dict[TableRef, Snapshot] = {}
_cache_lock = threading.Lock()


def blank(ref: TableRef) -> Snapshot:
    tables = Table.objects.select_related("session__group", "previous")
    table = get_object_or_404(tables, session=ref.session_id, number=ref.number)
    session, lesson = table.session, table.session.lesson
    empty = Snapshot(
        ref,
        table.pk,
        session.facilitator_id,
        lesson,
        GAMES[lesson.game],
        session.rehearsal,
        session.mode == Mode.TABLE,
    )
    if table.previous is None:
        return empty
    left_off = read(TableRef.of(table.previous))
    carried = {
        name: getattr(left_off, name)
        for name in ("lesson", "first_seats", "state", "words", "hidden", "caught", "erased")
    }
    return replace(empty, base=table.base, number=table.base, **carried)


def peek(ref: TableRef) -> Snapshot:
    """The latest snapshot that this process knows of, without asking the database."""
    return _cache.get(ref) or read(ref)


def up_to(ref: TableRef, line: int) -> Snapshot:
    """For a caller that knows the number of the last line."""
    snapshot = peek(ref)
    return snapshot if snapshot.number >= line else read(ref)


def read(ref: TableRef) -> Snapshot:
    snapshot = _cache.get(ref) or blank(ref)
    lines = lines_after(snapshot)
    looks_back = _any(lines, controls.Rewound, controls.Hidden, controls.Shown)
    if looks_back and snapshot.number > snapshot.base:
        snapshot = blank(ref)
        lines = lines_after(snapshot)
    for _line, snapshot in folding.fold(snapshot, lines):  # noqa: B007, B020
        pass
    if _any(lines, controls.SeatsChanged, controls.TableOpened):
        snapshot = with_seats(snapshot)
    _remember(snapshot)
    return snapshot


def forget(session_id: UUID) -> None:
    def drop() -> None:
        with _cache_lock:
            for ref in [ref for ref in _cache if ref.session_id == session_id]:
                del _cache[ref]

    drop()
    transaction.on_commit(drop)  # which is when this transaction's own reads would be kept


def append(
    ref: TableRef,
    actor: Actor,
    write: Callable[[Snapshot, datetime], Draft | None],
    request_id: str | None = None,
    if_finished: Callable[[UUID], None] | None = None,
) -> Snapshot:
    """Append what `write` drafts, if anything. `if_finished` commits with the day's last line."""
    # Inside a transaction the cache lacks what that transaction has written.
    snapshot = peek(ref) if transaction.get_autocommit() else read(ref)
    while True:
        try:
            now = timezone.now()
            draft = write(snapshot, now)
            if draft is None:
                return snapshot
            return _insert(NewLine(snapshot, draft, actor, now, request_id), if_finished)
        except (IntegrityError, Refused, PermissionDenied, Http404):
            stale, snapshot = snapshot, read(ref)
            if request_id and done_at_table(snapshot.table_id, request_id):
                return snapshot
            if snapshot.number == stale.number:
                raise


@transaction.atomic
def append_moves(ref: TableRef, actor: Actor, moves: Iterable[Move]) -> None:
    """Several moves at once, for a caller that holds the session's lock."""
    snapshot = read(ref)
    for move in moves:
        snapshot = append_unchecked(snapshot, actor, move)
    fanout.announce(*ref)


def append_unchecked(snapshot: Snapshot, actor: Actor, move: Move) -> Snapshot:
    """It neither retries nor tells any screen."""
    new = NewLine(snapshot, draft_move(snapshot, move), actor, timezone.now())
    insert([new])
    return folding.apply(snapshot, new.line)


def usual(new: NewLine) -> Snapshot | None:
    """The table after a move that needs nothing else written, or None for any other line."""
    plain = new.draft.move and not new.draft.on_caught
    after = folding.apply(new.before, new.line) if plain else None
    return None if after is None or after.finished else after


def append_usual(moves: Sequence[tuple[NewLine, Snapshot]]) -> None:
    """Outside any transaction, each at a table of its own. It raises if any cache was stale."""
    # In the order that `append_to_all` takes tables, or PostgreSQL could deadlock the two.
    insert(sorted((new for new, _after in moves), key=lambda new: new.before.ref))
    for _new, after in moves:
        _keep(after)
        fanout.tell(fanout.Change(*after.ref))


def append_control(ref: TableRef, actor: Actor, event: controls.Control) -> None:
    append(ref, actor, lambda *_: Draft([event]))


def append_to_all(session: Session, actor: Actor, event: controls.Control) -> None:
    for ref in tables_of(session):
        append_control(ref, actor, event)
    fanout.announce(session.pk)


def reseat(actor: Actor, person: Participant) -> None:
    """Tells one person's table that their seats or devices have changed."""
    if person.table:
        append_control(TableRef.of(person.table), actor, controls.SeatsChanged())
    fanout.announce(person.session_id)


def tables_of(session: Session) -> list[TableRef]:
    return [
        TableRef(session.pk, number) for number in session.tables.values_list("number", flat=True)
    ]


def entry_at(table_id: int, line: int) -> Entry:
    """With its words as they were typed, from whichever of the game's sessions that was."""
    row = Table.objects.get(pk=table_id)
    while row.previous and line <= row.base:
        row = row.previous
    return row.entries.get(number=line)


def done_at_table(table_id: int, request_id: str) -> bool:
    return Entry.objects.filter(table=table_id, request_id=request_id).exists()


def _insert(new: NewLine, if_finished: Callable[[UUID], None] | None) -> Snapshot:
    ref = new.before.ref
    if transaction.get_autocommit() and (after := usual(new)):
        append_usual([(new, after)])
        return after
    with transaction.atomic():
        if if_finished:  # the session before the line, as everything else does, or they deadlock
            lock_session(ref.session_id)
        insert([new])
        if new.draft.on_caught:
            new.draft.on_caught(new.line.number)
        after = read(ref)
        if after.finished and if_finished:
            if_finished(ref.session_id)
            after = read(ref)
    fanout.announce(*ref)
    return after


def _any(lines: Sequence[Line], *kinds: type[Event]) -> bool:
    return any(isinstance(line.events[0], kinds) for line in lines)


def _remember(snapshot: Snapshot) -> None:
    # On commit, so that a transaction that rolls back leaves nothing behind.
    transaction.on_commit(partial(_keep, snapshot))


def _keep(snapshot: Snapshot) -> None:
    with _cache_lock:
        known = _cache.pop(snapshot.ref, snapshot)
        _cache[snapshot.ref] = known if known.number > snapshot.number else snapshot
        if len(_cache) > CACHED_TABLES:
            del _cache[next(iter(_cache))]
