from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _
from msgspec import Struct

from people.groups import get_group
from people.models import Staff
from people.refusals import Invalid
from people.text import clean_name
from sessions_app import fanout, sequels, wording
from sessions_app.access import run_session
from sessions_app.content.editions import make_lesson
from sessions_app.content.lesson import Lesson
from sessions_app.content.library import get_scenario
from sessions_app.content.personalising import LEAD, PRONOUNS
from sessions_app.content.scenario import EditionName
from sessions_app.models import Session, Stage

STANDARD_MINUTES = 30
MIN_MINUTES, MAX_MINUTES = 1, 180
YEARS = range(2000, 2100)
LEAD_LIMIT = 30


class Choices(Struct, kw_only=True):
    scenario: str = ""
    edition: EditionName = "school"
    lead: str = LEAD
    pronouns: str = "he"
    plain_voices: bool = False
    options: dict[str, Any] = {}


class Plan(Choices, kw_only=True):
    """A session that `continues` another takes its group and its choices from that one."""

    starts_at: datetime
    group: UUID | None = None
    continues: UUID | None = None
    play_minutes: int = STANDARD_MINUTES
    debrief_minutes: int = STANDARD_MINUTES
    real_dice: bool = False
    relaxed: bool = False


@transaction.atomic
def schedule(actor: Staff, **plan: Any) -> Session:
    return _save(actor, Session(facilitator=actor), Plan(**plan))


@transaction.atomic
def reschedule(actor: Staff, session_id: UUID, **plan: Any) -> Session:
    return _save(actor, run_session(actor, session_id, Stage.SCHEDULED), Plan(**plan))


@transaction.atomic
def cancel(actor: Staff, session_id: UUID) -> None:
    """Only before play: once there is a log, there is something to keep."""
    run_session(actor, session_id, Stage.SCHEDULED, Stage.OPEN).delete()
    fanout.announce(session_id)


def lesson_for(actor: Staff, plan: Choices) -> Lesson:
    try:
        scenario = get_scenario(actor, plan.scenario)
    except Http404:
        raise Invalid(_("Choose one of the listed scenarios."), "scenario") from None
    if plan.edition == "original" and not actor.organisation.original_edition:
        raise Invalid(_("The original edition is switched off."), "edition")
    if plan.pronouns not in PRONOUNS:
        raise Invalid(_("Choose he, she or they."), "pronouns")
    with wording.refusals():
        return make_lesson(
            scenario,
            plan.edition,
            lead=clean_name(plan.lead, LEAD_LIMIT, "lead"),
            pronouns=plan.pronouns,
            plain_voices=plan.plain_voices,
            options={
                name: clean_name(value, 60, "options") if isinstance(value, str) else value
                for name, value in plan.options.items()
            },
        )


def _save(actor: Staff, session: Session, plan: Plan) -> Session:
    if plan.starts_at.year not in YEARS:
        raise Invalid(_("Check the year of that date."), "starts_at")
    if plan.continues and plan.continues != session.continues_id:
        session.continues = sequels.to_continue(actor, plan.continues)
    if earlier := session.continues:
        session.group = earlier.group
        session.use(earlier.lesson)
    elif plan.group:
        session.group = get_group(actor, plan.group)
        session.use(lesson_for(actor, plan))
    else:
        raise Invalid(_("Choose a group."), "group")
    session.starts_at = plan.starts_at
    session.play_minutes = _minutes(plan.play_minutes, "play_minutes")
    session.debrief_minutes = _minutes(plan.debrief_minutes, "debrief_minutes")
    session.real_dice, session.relaxed = plan.real_dice, plan.relaxed
    session.save()
    return session


def _minutes(minutes: int, field: str) -> int:
    if not MIN_MINUTES <= minutes <= MAX_MINUTES:
        message = _("Choose from %(least)d to %(most)d minutes.")
        raise Invalid(message % {"least": MIN_MINUTES, "most": MAX_MINUTES}, field)
    return minutes
