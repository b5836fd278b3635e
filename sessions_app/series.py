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
_SETTINGS = ("mode", "real_dice", "relaxed")


class Move(NamedTuple):
    session: Session  # with its new times, unsaved
    was: datetime
    stays: bool = False  # it had been moved on its own
    skipped: Holiday | None = None


def rest_of(session: Session) -> QuerySet[Session]:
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


def follow(first: Session, place: datetime, days: SchoolDays) -> Iterator[Move]:
    """Moves the sessions after `place` by as many days as `first` has gone from there.

    One that would land in a holiday goes to the next free week, and pushes on those behind it.
    """
    zone, previous = first.starts_at.tzinfo, first.starts_at
    later = (
        Session.objects.filter(series=first.series, stage=Stage.SCHEDULED)
        .alias(usual=Coalesce("moved_from", "starts_at"))
        .filter(usual__gt=place)
        .exclude(pk=first.pk)
        .order_by("usual")
        .select_for_update()
    )
    for session in later if first.series else ():
        was, skipped = session.starts_at, None
        apart = (session.moved_from or was).astimezone(zone).date() - place.astimezone(zone).date()
        start = max(first.starts_at + WEEK * round(apart / WEEK), previous + WEEK)
        while holiday := days.holiday_on(start.date()):
            start, skipped = start + WEEK, holiday
        if session.moved_from:
            note_place(session, start)
            yield Move(session, was, stays=True)
        else:
            take_times(session, first, start, days)
            yield Move(session, was, skipped=skipped)
        previous = start


def note_place(session: Session, place: datetime) -> None:
    """One that is moved back to its place goes with its series again."""
    apart = session.series and place.timestamp() != session.starts_at.timestamp()
    session.moved_from = place if apart else None


def take_times(session: Session, source: Session, starts_at: datetime, days: SchoolDays) -> None:
    """The source's timing, from another start, which is in the organisation's time zone."""
    for field in (*_TIMING, *_SETTINGS):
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
