"""What a snapshot is made from."""

from typing import Any
from uuid import UUID

import msgspec
from django.db.models import IntegerField, QuerySet, UUIDField
from msgspec.structs import replace

from people.prepared import prepared
from sessions_app.log import controls
from sessions_app.log.folding import Line
from sessions_app.log.snapshot import Holder, Snapshot
from sessions_app.models import Device, Entry, Seat, Session

Query = QuerySet[Any, Any]


def lines_after(snapshot: Snapshot) -> list[Line]:
    kinds = {True: list[snapshot.game.event_type], False: list[controls.Control]}  # type: ignore[name-defined]
    return [
        Line(number, at, move, msgspec.convert(events, kinds[bool(move)]), words, caught)
        for number, at, move, events, words, caught in _lines(snapshot.table_id, snapshot.number)
    ]


def with_seats(snapshot: Snapshot) -> Snapshot:
    device_of, running = dict(_devices(snapshot.table_id)), _running(snapshot.ref.session_id)
    return replace(
        snapshot,
        facilitator_id=running[0][0],
        holders=tuple(
            Holder(role, person, name, person in device_of, out)
            for role, person, name, out in _seats(snapshot.table_id)
        ),
        devices=frozenset(device_of.values()),
        pairings=frozenset(pairing for _facilitator, pairing in running if pairing),
    )


@prepared(IntegerField, IntegerField)
def _lines(table_id: int, after: int) -> Query:
    return Entry.objects.filter(table=table_id, number__gt=after).values_list(*Line._fields)


@prepared(IntegerField)
def _seats(table_id: int) -> Query:
    seats = Seat.objects.filter(table=table_id, participant__left_at=None)
    return seats.values_list("role", "participant", "participant__name", "participant__stepped_out")


@prepared(IntegerField)
def _devices(table_id: int) -> Query:
    devices = Device.objects.filter(participant__table=table_id, status=Device.Status.ACTIVE)
    return devices.values_list("participant", "pk")


@prepared(UUIDField)
def _running(session_id: UUID) -> Query:
    return Session.objects.filter(pk=session_id).values_list("facilitator", "pairings")
