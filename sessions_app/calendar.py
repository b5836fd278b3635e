"""A facilitator's sessions by date, the clashes among them, and the days that a series skips."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people.models import Holiday, Staff
from people.refusals import Invalid
from people.text import clean_name
from sessions_app.models import Session, Stage
from sessions_app.planning import YEARS, check_year

DAY = timedelta(days=1)


class Slot(NamedTuple):
    session: Session
    starts_at: datetime
    ends_at: datetime
    second_day: bool = False

    @property
    def to_come(self) -> bool:
        if self.second_day:
            return self.session.stage == Stage.ENDED and not self.session.resumed
        return self.session.stage == Stage.SCHEDULED

    def clashes_with(self, others: Iterable["Slot"]) -> bool:
        return any(map(self.overlaps, others))

    def overlaps(self, other: "Slot") -> bool:
        apart = self.ends_at <= other.starts_at or other.ends_at <= self.starts_at
        return self.session != other.session and not apart


def slots_of(session: Session) -> list[Slot]:
    slots = [Slot(session, session.starts_at, session.ends_at)]
    if second := session.debrief_at:
        slots.append(
            Slot(session, second, second + timedelta(minutes=session.debrief_minutes), True)
        )
    return slots


def whole_days(actor: Staff, first: date, last: date) -> tuple[datetime, datetime]:
    """From the start of one day to the end of another, in the organisation's time zone."""
    check_year(first, "first_day")
    check_year(last, "last_day")
    if last < first:
        raise Invalid(_("The last day comes before the first."), "last_day")
    zone = actor.organisation.zone
    return datetime.combine(first, time.min, zone), datetime.combine(last, time.max, zone)


def within_days(actor: Staff, field: str, first: date | None, last: date | None) -> Q:
    """As a filter, where either end may be left open."""
    days = first or date(YEARS[0], 1, 1), last or date(YEARS[-1], 12, 31)
    return Q(**{f"{field}__range": whole_days(actor, *days)}) if first or last else Q()


def between(actor: Staff, start: datetime, end: datetime) -> list[Slot]:
    sessions = Session.objects.visible_to(actor).records().select_related("group")
    sessions = sessions.prefetch_related("meetings")
    within = Q(starts_at__range=(start, end)) | Q(debrief_at__range=(start, end))
    slots = (slot for session in sessions.filter(within) for slot in slots_of(session))
    return sorted((s for s in slots if start <= s.starts_at < end), key=lambda s: s.starts_at)


def days(actor: Staff, first: date, count: int) -> dict[date, list[Slot]]:
    zone = actor.organisation.zone
    start = datetime.combine(first, time(), zone)
    by_day: dict[date, list[Slot]] = {first + DAY * offset: [] for offset in range(count)}
    for slot in between(actor, start, start + DAY * count):
        by_day[actor.organisation.day_of(slot.starts_at)].append(slot)
    return by_day


def clashes(actor: Staff, sessions: Iterable[Session]) -> list[Slot]:
    """Only the facilitator's own, since a colleague's could show that a student is in therapy."""
    mine = [slot for session in sessions for slot in slots_of(session)]
    start, end = min(s.starts_at for s in mine) - DAY, max(s.ends_at for s in mine)
    others = (slot for slot in between(actor, start, end) if slot.session.stage != Stage.ENDED)
    return [other for other in others if other.clashes_with(mine)]


def add_holiday(
    actor: Staff, *, name: str, first_day: date, last_day: date | None = None
) -> Holiday:
    last_day = last_day or first_day
    whole_days(actor, first_day, last_day)
    holidays = actor.organisation.holidays
    return holidays.create(name=clean_name(name, 100), first_day=first_day, last_day=last_day)


def remove_holiday(actor: Staff, holiday_id: int) -> None:
    get_object_or_404(actor.organisation.holidays, pk=holiday_id).delete()
