"""What a facilitator chooses for a session, checked and put onto it."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Any
from uuid import UUID

from django.http import Http404
from django.utils.translation import gettext as _
from msgspec import Struct

from people.groups import get_group
from people.models import Staff
from people.refusals import Invalid
from people.text import clean_name
from sessions_app import sequels, wording
from sessions_app.content.editions import make_lesson
from sessions_app.content.lesson import Lesson
from sessions_app.content.library import get_scenario, mentions
from sessions_app.content.personalising import LEAD, PRONOUNS
from sessions_app.content.scenario import EditionName
from sessions_app.models import Mode, Session, Timing

STANDARD_MINUTES = 30
MIN_MINUTES, MAX_MINUTES = 1, 180
YEARS = range(2000, 2100)
LEAD_LIMIT = 30
PERIOD = timedelta(minutes=50)
# Minutes of briefing, play and debrief.
TIMINGS: dict[str, tuple[int, int, int]] = {
    Timing.STANDARD: (0, 30, 30),
    Timing.ONE_PERIOD: (5, 18, 21),
    Timing.TWO_DAYS: (0, 30, 30),
}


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
    timing: str = Timing.CUSTOM
    briefing_minutes: int = 0
    play_minutes: int = STANDARD_MINUTES
    debrief_minutes: int = STANDARD_MINUTES
    ends_by: datetime | None = None
    debrief_at: datetime | None = None
    mode: str = Mode.EACH
    real_dice: bool = False
    relaxed: bool = False
    repeat_until: date | None = None
    same_scenario: bool = False


def lesson_for(actor: Staff, choices: Choices) -> Lesson:
    try:
        scenario = get_scenario(actor, choices.scenario)
    except Http404:
        raise Invalid(_("Choose one of the listed scenarios."), "scenario") from None
    if choices.edition == "original" and not actor.organisation.original_edition:
        raise Invalid(_("The original edition is switched off."), "edition")
    if choices.pronouns not in PRONOUNS:
        raise Invalid(_("Choose he, she or they."), "pronouns")
    with wording.refusals():
        return make_lesson(
            scenario,
            choices.edition,
            lead=clean_name(choices.lead, LEAD_LIMIT, "lead"),
            pronouns=choices.pronouns,
            plain_voices=choices.plain_voices,
            options={
                name: clean_name(value, 60, "options") if isinstance(value, str) else value
                for name, value in choices.options.items()
            },
        )


def apply(actor: Staff, session: Session, plan: Plan) -> None:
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
    session.mode, session.real_dice, session.relaxed = plan.mode, plan.real_dice, plan.relaxed
    _set_times(actor, session, plan)


def mentioned_in(session: Session, topics: Iterable[str]) -> list[str]:
    return [topic for topic in topics if mentions(session.lesson.scenario, topic)]


def check_year(moment: date | None, field: str) -> None:
    if moment and moment.year not in YEARS:
        raise Invalid(_("Check the year of that date."), field)


def _set_times(actor: Staff, session: Session, plan: Plan) -> None:
    for field in ("starts_at", "ends_by", "debrief_at", "repeat_until"):
        check_year(getattr(plan, field), field)
    start = session.starts_at = plan.starts_at.astimezone(actor.organisation.zone)
    custom = (plan.briefing_minutes, plan.play_minutes, plan.debrief_minutes)
    briefing, play, debrief = TIMINGS.get(plan.timing, custom)
    session.timing = plan.timing
    session.briefing_minutes = _minutes(briefing, "briefing_minutes", least=0)
    session.play_minutes = _minutes(play, "play_minutes")
    session.debrief_minutes = _minutes(debrief, "debrief_minutes")

    session.debrief_at = None
    if plan.timing == Timing.TWO_DAYS:
        next_weekday = start + timedelta(days={4: 3, 5: 2}.get(start.weekday(), 1))
        session.debrief_at = plan.debrief_at or next_weekday
        if session.debrief_at <= start:
            raise Invalid(_("The debrief has to come after the game."), "debrief_at")
    session.ends_by = plan.ends_by or (start + PERIOD if plan.timing == Timing.ONE_PERIOD else None)
    if session.last_call and session.last_call <= start + timedelta(minutes=briefing + 1):
        raise Invalid(_("That bell leaves no time to play before the debrief."), "ends_by")
    if session.ends_by and session.ends_by - start > timedelta(hours=12):
        raise Invalid(_("The bell has to be within 12 hours of the start."), "ends_by")


def _minutes(minutes: int, field: str, least: int = MIN_MINUTES) -> int:
    if not least <= minutes <= MAX_MINUTES:
        message = _("Choose from %(least)d to %(most)d minutes.")
        raise Invalid(message % {"least": least, "most": MAX_MINUTES}, field)
    return minutes
