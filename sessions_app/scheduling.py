"""Putting sessions on the calendar, one at a time or weekly, and moving or cancelling them."""

import itertools
from collections.abc import Iterator
from copy import copy
from datetime import UTC, datetime
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.forms.models import model_to_dict
from django.utils.translation import gettext as _
from msgspec.structs import replace

from people.groups import get_group_in_use
from people.models import Action, Staff
from people.refusals import Invalid, Refused
from sessions_app import auditing, fanout, planning, sequels, series
from sessions_app.access import run_session
from sessions_app.content import library
from sessions_app.models import Cancellation, Session, Stage
from sessions_app.planning import Plan
from sessions_app.school_days import SchoolDays

_LESSON = ("copy_id", "title", "framework", "short_debrief")
_SETTINGS = ("mode", "real_dice", "relaxed")


@transaction.atomic
def schedule(actor: Staff, **choices: Any) -> Session:
    """Returns the first session of a series."""
    plan, first = Plan(**choices), Session(facilitator=actor)
    planning.apply(actor, first, plan)
    first.series = uuid4() if plan.repeat_until else None
    first.save()
    if plan.repeat_until:
        if plan.continues:
            raise Invalid(_("A game that is being continued can’t repeat."), "repeat_until")
        days = SchoolDays(actor.organisation)
        weeks = series.later_weeks(first.starts_at, plan.repeat_until, days)
        scenarios = _following(actor, first, vary=not plan.same_scenario)
        for starts_at, scenario in zip(weeks, scenarios, strict=False):
            later = _like(first, starts_at, days)
            later.series = first.series
            later.use(planning.lesson_for(actor, replace(plan, scenario=scenario)))
            later.save()
    return first


@transaction.atomic
def moves(
    actor: Staff,
    session_id: UUID,
    *,
    rest: bool = False,
    sequence: int | None = None,
    **choices: Any,
) -> list[series.Move]:
    """What `reschedule` would change, starting with the session itself. None of it is saved.

    With `rest`, the series' later sessions take the same weekday, time and timing.
    `sequence` is the session's as the caller last saw it.
    """
    session = run_session(actor, session_id, Stage.SCHEDULED)
    before, place = copy(session), session.moved_from or session.starts_at
    planning.apply(actor, session, Plan(**choices))
    series.note_place(session, session.starts_at if rest else place)
    if sequence not in (None, session.sequence) and _differs(session):
        raise Refused(_("This session was changed somewhere else after you opened it."), "stale")
    later = series.follow(before, session, SchoolDays(actor.organisation)) if rest else ()
    return [series.Move(session, before.starts_at), *later]


@transaction.atomic
def reschedule(actor: Staff, session_id: UUID, **choices: Any) -> list[series.Move]:
    """Takes what `moves` does, and returns those that changed anything."""
    made = [move for move in moves(actor, session_id, **choices) if _differs(move.session)]
    for move in made:
        move.session.sequence += 1
        move.session.save()
        auditing.record(actor, Action.SESSION_MOVE, move.session)
    return made


@transaction.atomic
def cancel(actor: Staff, session_id: UUID, *, rest: bool = False) -> int:
    """Only before play: once there is a log, there is something to keep. Returns how many went."""
    session = run_session(actor, session_id, Stage.SCHEDULED, Stage.OPEN)
    going = (session, *(series.rest_of(session) if rest else ()))
    for gone in going:
        if not session.rehearsal:
            Cancellation.objects.create(
                id=gone.pk,
                facilitator=actor,
                starts_at=gone.starts_at,
                ends_at=gone.ends_at,
                debrief_at=gone.debrief_at,
                sequence=gone.sequence + 1,
            )
        auditing.record(actor, Action.SESSION_CANCEL, gone)
        fanout.announce(gone.pk)
        gone.delete()
    return len(going)


@transaction.atomic
def copy_lesson(actor: Staff, session_id: UUID, *, group: UUID, starts_at: datetime) -> Session:
    """The same words, timing and debrief, from the beginning, for another group."""
    planning.check_year(starts_at, "starts_at")
    source = run_session(actor, session_id, lock=False)
    school = actor.organisation
    session = _like(source, starts_at.astimezone(school.zone), SchoolDays(school))
    session.group = get_group_in_use(actor, group)
    session.save()
    return session


def game_to_continue(session: Session) -> Session | None:
    """The group's last session, if this one could carry on its game instead."""
    if session.stage != Stage.SCHEDULED or session.continues_id:
        return None
    last = session.group.sessions.filter(stage=Stage.ENDED).order_by("ended_at").last()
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
    auditing.record(actor, Action.SESSION_MOVE, session)


def _differs(session: Session) -> bool:
    """From its row. An hour that the clocks repeat equals nothing in another zone, hence UTC."""
    planned = {
        name: value.astimezone(UTC) if isinstance(value, datetime) else value
        for name, value in model_to_dict(session).items()
    }
    return planned != model_to_dict(Session.objects.get(pk=session.pk))


def _like(source: Session, starts_at: datetime, days: SchoolDays) -> Session:
    session = Session(facilitator=source.facilitator, group=source.group)
    for field in (*_LESSON, *_SETTINGS):
        setattr(session, field, getattr(source, field))
    series.take_times(session, source, starts_at, days)
    return session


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
