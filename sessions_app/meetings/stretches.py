"""A running meeting's time, as stretches in which nothing changed. These are pure functions.

It is counted only as the meeting closes, since only then is it known when the group left.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace


class Stretch(Struct, frozen=True):
    starts_at: datetime
    ends_at: datetime | None  # None for the last, which is still going
    stage: str  # blank while the clock is paused
    here: frozenset[int]  # by the id of their attendance


class Stay(NamedTuple):
    starts_at: datetime
    ends_at: datetime
    seconds: float


class Totals(NamedTuple):
    seconds: dict[str, float]  # by stage
    stays: dict[int, Stay]


def changed(
    stretches: Sequence[Stretch], now: datetime, stage: str, here: frozenset[int]
) -> list[Stretch]:
    if not stretches:
        return [Stretch(now, None, stage, here)]
    *earlier, last = stretches
    if (last.stage, last.here) == (stage, here):
        return [*stretches]
    now = max(now, last.starts_at)
    return [*earlier, replace(last, ends_at=now), Stretch(now, None, stage, here)]


def shifted(stretches: Sequence[Stretch], by: timedelta) -> list[Stretch]:
    return [
        replace(each, starts_at=each.starts_at + by, ends_at=each.ends_at and each.ends_at + by)
        for each in stretches
    ]


def without(stretches: Sequence[Stretch], start: datetime, end: datetime) -> list[Stretch]:
    """With nobody there between two moments."""

    def pieces(each: Stretch) -> Iterator[Stretch]:
        gone, back = max(start, each.starts_at), min(end, each.ends_at or end)
        if gone >= back:
            yield each
            return
        if each.starts_at <= start:
            yield replace(each, ends_at=gone)
        if back != each.ends_at:
            yield replace(each, starts_at=back)

    return [piece for each in stretches for piece in pieces(each)]


def never_there(stretches: Sequence[Stretch], who: Collection[int]) -> list[Stretch]:
    return [replace(each, here=each.here.difference(who)) for each in stretches]


def there_since(stretches: Sequence[Stretch], moment: datetime, who: int) -> list[Stretch]:
    return [
        replace(each, here=each.here | {who}) if each.starts_at >= moment else each
        for each in stretches
    ]


def totals(stretches: Sequence[Stretch], until: datetime) -> Totals:
    """A stretch with nobody in it counts for nothing."""
    found = Totals({}, {})
    for each in stretches:
        if each.here and each.starts_at <= until:
            end = min(each.ends_at or until, until)
            seconds = (end - each.starts_at).total_seconds()
            found.seconds[each.stage] = found.seconds.get(each.stage, 0) + seconds
            for who in each.here:
                so_far = found.stays.get(who, Stay(each.starts_at, end, 0))
                found.stays[who] = Stay(so_far.starts_at, end, so_far.seconds + seconds)
    return found
