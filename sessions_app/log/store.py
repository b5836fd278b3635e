"""Reads and appends to logs, through a cache of snapshots that is never trusted on its own.

A write goes to the line after the cached one, so a stale cache collides with the log's unique
number, catches up and tries again. A refusal is believed only from an up-to-date snapshot.
"""

import threading
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple
from uuid import UUID

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from msgspec.structs import replace

from games.contract import Event
from games.registry import GAMES
from people.refusals import Refused
from sessions_app import fanout
from sessions_app.actors import Actor
from sessions_app.log import controls, folding
from sessions_app.log.folding import Line
from sessions_app.log.inserting import insert_line
from sessions_app.log.snapshot import Holder, Snapshot, TableRef
from sessions_app.models import Device, Entry, Seat, Session, Table

CACHED_TABLES = 2_000

_cache: dict[TableRef, Snapshot] = {}
_cache_lock = threading.Lock()


class Draft(NamedTuple):
    events: Sequence[Event]
    move: str = ""
    seat: str = ""
    words: dict[str, str] | None = None


def blank(ref: TableRef) -> Snapshot:
    tables = Table.objects.select_related("session")
    table = get_object_or_404(tables, session=ref.session_id, number=ref.number)
    lesson = table.session.lesson
    return Snapshot(ref, table.pk, table.session.facilitator_id, lesson, GAMES[lesson.game])


def lines_after(snapshot: Snapshot) -> list[Line]:
    rows = Entry.objects.filter(table=snapshot.table_id, number__gt=snapshot.number)
    kinds = {True: list[snapshot.game.event_type], False: list[controls.Control]}  # type: ignore[name-defined]
    return [
        Line(number, at, move, msgspec.convert(events, kinds[bool(move)]), words)
        for number, at, move, events, words in rows.values_list(*Line._fields)
    ]


def peek(ref: TableRef) -> Snapshot:
    """The latest snapshot that this process knows of, without asking the database."""
    return _cache.get(ref) or read(ref)


def read(ref: TableRef) -> Snapshot:
    snapshot = _cache.get(ref) or blank(ref)
    lines = lines_after(snapshot)
    if snapshot.number and _any(lines, controls.Rewound):
        snapshot = blank(ref)
        lines = lines_after(snapshot)
    for _line, snapshot in folding.fold(snapshot, lines):  # noqa: B007, B020
        pass
    if _any(lines, controls.SeatsChanged):
        snapshot = _with_seats(snapshot)
    _remember(snapshot)
    return snapshot


def append(
    ref: TableRef,
    actor: Actor,
    write: Callable[[Snapshot, datetime], Draft | None],
    request_id: str | None = None,
    if_over: Callable[[UUID], None] | None = None,
) -> Snapshot:
    """Append what `write` drafts, if anything. `if_over` commits with a game's last move."""
    snapshot = peek(ref)
    while True:
        try:
            now = timezone.now()
            draft = write(snapshot, now)
            return _insert(snapshot, actor, draft, now, request_id, if_over) if draft else snapshot
        except (IntegrityError, Refused, PermissionDenied):
            stale, snapshot = snapshot, read(ref)
            if request_id and already_done(snapshot.table_id, request_id):
                return snapshot
            if snapshot.number == stale.number:
                raise


def append_to_all(
    session: Session, actor: Actor, event: controls.Control, request_id: str | None = None
) -> None:
    for ref in tables_of(session):
        append(ref, actor, lambda *_: Draft([event]), request_id)
    fanout.announce(session.pk)


def tables_of(session: Session) -> list[TableRef]:
    return [
        TableRef(session.pk, number) for number in session.tables.values_list("number", flat=True)
    ]


def already_done(table_id: int, request_id: str) -> bool:
    return Entry.objects.filter(table=table_id, request_id=request_id).exists()


def _insert(
    snapshot: Snapshot,
    actor: Actor,
    draft: Draft,
    now: datetime,
    request_id: str | None,
    if_over: Callable[[UUID], None] | None,
) -> Snapshot:
    line = Line(snapshot.number + 1, now, draft.move, draft.events, draft.words or {})
    after = folding.apply(snapshot, line) if draft.move else None
    if after and not after.over and transaction.get_autocommit():
        # The usual move is one statement, which is atomic by itself.
        insert_line(snapshot.table_id, line, draft.seat, actor, request_id)
        _keep(after)
    else:
        with transaction.atomic():
            insert_line(snapshot.table_id, line, draft.seat, actor, request_id)
            after = read(snapshot.ref)
            if after.over and if_over:
                if_over(after.ref.session_id)
                after = read(snapshot.ref)
    fanout.announce(*after.ref)
    return after


def _any(lines: Sequence[Line], kind: type[Event]) -> bool:
    return any(isinstance(line.events[0], kind) for line in lines)


def _with_seats(snapshot: Snapshot) -> Snapshot:
    seats = Seat.objects.filter(table=snapshot.table_id)
    devices = Device.objects.filter(
        participant__session=snapshot.ref.session_id, status=Device.Status.ACTIVE
    )
    return replace(
        snapshot,
        holders=tuple(
            Holder(*row) for row in seats.values_list("role", "participant", "participant__name")
        ),
        devices=frozenset(devices.values_list("pk", flat=True)),
    )


def _remember(snapshot: Snapshot) -> None:
    # On commit, so that a transaction that rolls back leaves nothing behind.
    transaction.on_commit(partial(_keep, snapshot))


def _keep(snapshot: Snapshot) -> None:
    with _cache_lock:
        known = _cache.pop(snapshot.ref, snapshot)
        _cache[snapshot.ref] = known if known.number > snapshot.number else snapshot
        if len(_cache) > CACHED_TABLES:
            del _cache[next(iter(_cache))]
