"""Where a weekly series' sessions fall, when it is made and when it is moved."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from people.models import Holiday
from people.refusals import Invalid
from sessions_app.models import Session, Stage
from sessions_app.school_days import WEEKEND, SchoolDays

WEEK = timedelta(weeks=1)
LONGEST = WEEK * 53
_TIMING = ("timing", "briefing_minutes", "play_minutes", "debrief_minutes")


class Move(NamedTuple):
    session: Session  # with its new times, unsaved
    was: datetime
    stays: bool = False
    skipped: Holiday | None = None


def rest_of(session: Session) -> QuerySet[Session]:
    """Those that come after it on the calendar, for moving, cancelling or anything else."""
    later = Session.objects.filter(starts_at__gt=session.starts_at, stage=Stage.SCHEDULED)
    return later.filter(series=session.series) if session.series else later.none()


def later_weeks(start: datetime, until: date, days: SchoolDays) -> Iterator[datetime]:
    """Sums on local times keep the hour on the wall, whatever daylight saving does."""
    if not timedelta() <= until - start.date() <= LONGEST:
        raise Invalid(
            _("A new game can repeat for up to a year from its first date."), "repeat_until"
        )
    while (start := start + WEEK).date() <= until:
        if not days.holiday_on(start.date()):
            yield start


def follow(before: Session, first: Session, days: SchoolDays) -> Iterator[Move]:
    """Gives the rest of the series the weekday and time that `first` has, now that it has moved.

    Each stays as many school weeks behind the one before it, so moving back undoes a move.
    """
    zone = first.starts_at.tzinfo
    old, new = _setting_out(before, first.starts_at).astimezone(zone).date(), first.starts_at
    later = rest_of(before).order_by(Coalesce("moved_from", "starts_at")).select_for_update()
    for session in later:
        was, skipped = session.starts_at, None
        place = (session.moved_from or was).astimezone(zone).date()
        if place <= old:  # a lone move has put the two out of order
            yield Move(session, was, stays=True)
            continue
        weeks, start = _weeks_between(old, place), new
        unused = sum(not days.holiday_on(place - WEEK * back) for back in range(1, weeks))
        for _week in range(unused + 1):
            start += WEEK
            while holiday := days.holiday_on(start.date()):
                start, skipped = start + WEEK, holiday
        if session.moved_from:
            note_place(session, start)
            yield Move(session, was, stays=True)
        else:
            take_times(session, first, start, days)
            put_off = _weeks_between(new.date(), start.date()) > weeks
            yield Move(session, was, skipped=skipped if put_off else None)
        old, new = place, start


def _setting_out(session: Session, to: datetime) -> datetime:
    """Where a move is measured from. The weeks that it went on its own are not passed on."""
    was, place = session.starts_at, session.moved_from or session.starts_at
    return was if abs(was - place) >= WEEK and abs(to - was) < abs(to - place) else place


def _weeks_between(one: date, other: date) -> int:
    """On the calendar, whichever weekdays they are."""
    return (other - one + timedelta(days=one.weekday() - other.weekday())) // WEEK


def note_place(session: Session, place: datetime) -> None:
    """One that is moved back to its place goes with its series again."""
    apart = session.series and place.timestamp() != session.starts_at.timestamp()
    session.moved_from = place if apart else None


def take_times(session: Session, source: Session, starts_at: datetime, days: SchoolDays) -> None:
    """The source's timing, from another start, which is in the organisation's time zone."""
    for field in _TIMING:
        setattr(session, field, getattr(source, field))
    zone = starts_at.tzinfo
    began = source.starts_at.astimezone(zone)
    session.starts_at, session.ends_by, session.debrief_at = starts_at, None, None
    if source.ends_by:
        session.ends_by = starts_at + (source.ends_by.astimezone(zone) - began)
    if source.debrief_at:
        second = source.debrief_at.astimezone(zone)
        same_gap = starts_at + (second - began)
        day = same_gap.date()
        if second.date() == days.after(began.date()):
            day = days.after(starts_at.date())
        elif days.holiday_on(day) or (day.weekday() in WEEKEND and second.weekday() not in WEEKEND):
            day = days.after(day)
        session.debrief_at = datetime.combine(day, same_gap.timetz())
