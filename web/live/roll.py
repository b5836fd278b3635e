"""A session's people as its screens need them. Models cost too much to read for every arrival."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import FilteredRelation, Q, QuerySet, UUIDField
from msgspec import Struct

from people.prepared import prepared
from sessions_app.models import Device, Participant


class Person(Struct):
    pk: int
    name: str
    code: str | None
    absent: bool
    arrived_at: datetime | None
    left_at: datetime | None
    stepped_out: bool
    table_id: int | None
    table: int | None  # its number
    device: int | None = None  # the one that speaks for them
    waiting: int | None = None  # one that is asking to
    away: int | None = None  # one that will again, when they are marked here

    def __str__(self) -> str:
        return self.name

    @property
    def is_here(self) -> bool:
        return not (self.absent or self.left_at)


@prepared(UUIDField)
def _rows(session_id: UUID) -> QuerySet[Any, Any]:
    devices = {
        status.value: FilteredRelation("devices", condition=Q(devices__status=status))
        for status in (Device.Status.ACTIVE, Device.Status.WAITING, Device.Status.AWAY)
    }
    people: Any = Participant.objects.filter(session=session_id).annotate(**devices)
    rows: QuerySet[Any, Any] = people.values_list(
        "pk", "name", "code", "absent", "arrived_at", "left_at", "stepped_out",
        "table", "table__number", "active__pk", "waiting__pk", "away__pk",
    )  # fmt: skip
    return rows


def read_roll(session_id: UUID) -> list[Person]:
    return [Person(*row) for row in _rows(session_id)]
