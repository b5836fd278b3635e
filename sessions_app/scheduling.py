"""Putting sessions on the calendar, one at a time or weekly, and moving or cancelling them."""

import itertools
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec.structs import replace

from people.groups import get_group
from people.models import Staff
from people.refusals import Invalid, Refused
from sessions_app import fanout, planning, sequels
from sessions_app.access import run_session
from sessions_app.content import library
from sessions_app.models import Cancellation, Session, Stage
from sessions_app.planning import Plan

LONGEST_SERIES = timedelta(weeks=53)
_TIMING = ("timing", "briefing_minutes", "play_minutes", "debrief_minutes")
_SETTINGS = ("mode", "real_dice", "relaxed")
_LESSON = ("copy_id", "title", "framework", "short_debrief")


@transaction.atomic
def schedule(actor: Staff, **choices: Any) -> Session:
    """Returns the first session of a series."""
    plan, first = Plan(**choices), Session(facilitator=actor)
    planning.apply(actor, first, plan)
    first.series = uuid4() if plan.repeat_until else None
    first.save()
    if plan.repeat_until:
        scenarios = _following(actor, first, vary=not plan.same_scenario)
        for starts_at, scenario in zip(_later_weeks(actor, plan), scenarios, strict=False):
            later = _like(first, starts_at)
            later.series = first.series
            later.use(planning.lesson_for(actor, replace(plan, scenario=scenario)))
            later.save()
    return first


@transaction.atomic
def reschedule(actor: Staff, session_id: UUID, *, rest: bool = False, **choices: Any) -> Session:
    """With `rest`, the series' later sessions move by as many days, to the same time and timing."""
    session, zone = run_session(actor, session_id, Stage.SCHEDULED), actor.organisation.zone
    later, was = list(rest_of_series(session)) if rest else [], session.starts_at.astimezone(zone)
    planning.apply(actor, session, Plan(**choices))
    for other in later:
        weeks_on = other.starts_at.astimezone(zone).date() - was.date()
        _take_times(other, session, session.starts_at + weeks_on)
    for changed in (session, *later):
        changed.sequence += 1
        changed.save()
    return session


@transaction.atomic
def cancel(actor: Staff, session_id: UUID, *, rest: bool = False) -> None:
    """Only before play: once there is a log, there is something to keep."""
    session = run_session(actor, session_id, Stage.SCHEDULED, Stage.OPEN)
    for gone in (session, *(rest_of_series(session) if rest else ())):
        if not session.rehearsal:
            Cancellation.objects.create(
                id=gone.pk,
                facilitator=actor,
                starts_at=gone.starts_at,
                ends_at=gone.ends_at,
                debrief_at=gone.debrief_at,
                sequence=gone.sequence + 1,
            )
        fanout.announce(gone.pk)
        gone.delete()


@transaction.atomic
def copy_lesson(actor: Staff, session_id: UUID, *, group: UUID, starts_at: datetime) -> Session:
    """The same words, timing and debrief, from the beginning, for another group."""
    planning.check_year(starts_at, "starts_at")
    source = run_session(actor, session_id, lock=False)
    copy = _like(source, starts_at.astimezone(actor.organisation.zone))
    copy.group = get_group(actor, group)
    copy.save()
    return copy


def game_to_continue(session: Session) -> Session | None:
    """The group's last session, if this one could carry on its game instead."""
    if session.stage != Stage.SCHEDULED or session.continues_id:
        return None
    last = session.group.sessions.filter(stage=Stage.ENDED).first()
    return last if last and sequels.can_continue(last) else None


@transaction.atomic
def continue_last_game(actor: Staff, session_id: UUID) -> None:
    session = run_session(actor, session_id, Stage.SCHEDULED)
    session.continues = game_to_continue(session)
    if session.continues is None:
        raise Refused(_("This group has no unfinished game."), "cannot_continue")
    session.use(session.continues.lesson)
    session.sequence += 1
    session.save()


def rest_of_series(session: Session) -> QuerySet[Session]:
    later = Session.objects.filter(starts_at__gt=session.starts_at, stage=Stage.SCHEDULED)
    return later.filter(series=session.series) if session.series else later.none()


def _like(source: Session, starts_at: datetime) -> Session:
    session = Session(facilitator=source.facilitator, group=source.group)
    for field in _LESSON:
        setattr(session, field, getattr(source, field))
    _take_times(session, source, starts_at)
    return session


def _take_times(session: Session, source: Session, starts_at: datetime) -> None:
    """Sums on local times keep the hour on the wall, whatever daylight saving does."""
    for field in (*_TIMING, *_SETTINGS):
        setattr(session, field, getattr(source, field))
    zone, session.starts_at = starts_at.tzinfo, starts_at
    for field in ("ends_by", "debrief_at"):
        moment = getattr(source, field)
        gap = moment and moment.astimezone(zone) - source.starts_at.astimezone(zone)
        setattr(session, field, starts_at + gap if gap else None)


def _later_weeks(actor: Staff, plan: Plan) -> Iterator[datetime]:
    start = plan.starts_at.astimezone(actor.organisation.zone)
    assert plan.repeat_until
    if plan.continues or not timedelta() <= plan.repeat_until - start.date() <= LONGEST_SERIES:
        raise Invalid(
            _("A new game can repeat for up to a year from its first date."), "repeat_until"
        )
    holidays = list(actor.organisation.holidays.all())
    while (start := start + timedelta(weeks=1)).date() <= plan.repeat_until:
        if not any(holiday.covers(start.date()) for holiday in holidays):
            yield start


def _following(actor: Staff, first: Session, *, vary: bool) -> Iterator[str]:
    """The library's next scenarios of the same kind, round and round."""
    chosen = first.lesson.scenario
    shelf = [
        scenario.id
        for scenario in library.browse(actor, game=chosen.game)
        if (scenario.edition, library.is_own(scenario)) == (chosen.edition, library.is_own(chosen))
        and (vary or scenario.id == chosen.id)
    ]
    return itertools.islice(itertools.cycle(shelf), shelf.index(chosen.id) + 1, None)
