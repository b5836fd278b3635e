"""What a facilitator chooses for a session, checked and put onto it."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.http import Http404
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import asdict

from games.registry import GAMES
from people.groups import check_in_use, get_group_in_use
from people.models import Staff
from people.refusals import Invalid
from people.text import clean_name
from sessions_app import sequels, wording
from sessions_app.content.editions import make_lesson
from sessions_app.content.lesson import Lesson
from sessions_app.content.library import get_scenario
from sessions_app.content.personalising import LEAD, PRONOUNS
from sessions_app.content.scenario import EditionName, Scenario
from sessions_app.content.topics import mentions
from sessions_app.models import Mode, Session, Timing
from sessions_app.school_days import SchoolDays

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
WORDING = ("edition", "lead", "pronouns", "plain_voices")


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
    # Or either half of that: the next school day, and the game's own time, stand in.
    debrief_day: date | None = None
    debrief_time: time | None = None
    mode: str = Mode.EACH
    real_dice: bool = False
    relaxed: bool = False
    repeat_until: date | None = None
    same_scenario: bool = False
    newer_words: bool = False  # the library's, in place of those that it was scheduled with


def lesson_for(actor: Staff, choices: Choices, scenario: Scenario | None = None) -> Lesson:
    scenario = scenario or _in_library(actor, choices.scenario)
    if scenario is None:
        raise Invalid(_("Choose one of the listed scenarios."), "scenario")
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
        check_in_use(earlier.group)
        session.group = earlier.group
        session.copy_id, session.title = earlier.copy_id, earlier.title
    elif plan.group:
        session.group = get_group_in_use(actor, plan.group)
        _set_lesson(actor, session, plan)
    else:
        raise Invalid(_("Choose a group."), "group")
    session.mode, session.real_dice, session.relaxed = plan.mode, plan.real_dice, plan.relaxed
    _set_times(actor, session, plan)


def has_newer_words(actor: Staff, lesson: Lesson) -> bool:
    """Whether its scenario has been edited in the library since."""
    newer = _in_library(actor, lesson.scenario.id)
    return bool(newer and _remade(lesson, newer).scenario != lesson.scenario)


def usual_bell(start: datetime, timing: str) -> datetime | None:
    return start.astimezone(UTC) + PERIOD if timing == Timing.ONE_PERIOD else None


def mentioned_in(session: Session, topics: Iterable[str]) -> list[str]:
    return [topic for topic in topics if mentions(session.lesson.scenario, topic)]


def check_year(moment: date | None, field: str) -> None:
    if moment and moment.year not in YEARS:
        raise Invalid(_("Check the year of that date."), field)


def _in_library(actor: Staff, scenario_id: str) -> Scenario | None:
    try:
        return get_scenario(actor, scenario_id)
    except Http404:
        return None


def _remade(lesson: Lesson, scenario: Scenario) -> Lesson:
    chosen = {name: getattr(lesson, name) for name in WORDING}
    return make_lesson(scenario, options=lesson.options, **chosen)


def _set_lesson(actor: Staff, session: Session, plan: Plan) -> None:
    """A session keeps its own copy of its scenario, whatever has become of the library's."""
    had = session.lesson if session.copy_id else None
    if had is None or plan.scenario != had.scenario.id or plan.newer_words:
        session.use(lesson_for(actor, plan))
        return
    with wording.refusals():
        options = asdict(GAMES[had.game].read_options(plan.options))
    if options != had.options or any(getattr(plan, n) != getattr(had, n) for n in WORDING):
        written = had.written or _in_library(actor, plan.scenario) or had.scenario
        session.use(lesson_for(actor, plan, written))


def _set_times(actor: Staff, session: Session, plan: Plan) -> None:
    for field in ("starts_at", "ends_by", "debrief_at", "debrief_day", "repeat_until"):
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
        day = plan.debrief_day or SchoolDays(actor.organisation).after(start.date())
        hour = plan.debrief_time or start.time()
        session.debrief_at = plan.debrief_at or datetime.combine(day, hour, start.tzinfo)
        if session.debrief_at <= start:
            field = "debrief_at" if plan.debrief_at else "debrief_day"
            raise Invalid(_("The debrief has to come after the game."), field)
    session.ends_by = plan.ends_by or usual_bell(start, plan.timing)
    if session.ends_by and session.ends_by <= start:
        raise Invalid(_("The bell has to come after the start."), "ends_by")
    if session.last_call and session.last_call <= start + timedelta(minutes=briefing + 1):
        raise Invalid(_("That bell leaves no time to play before the debrief."), "ends_by")
    if session.ends_by and session.ends_by - start > timedelta(hours=12):
        raise Invalid(_("The bell has to be within 12 hours of the start."), "ends_by")


def _minutes(minutes: int, field: str, least: int = MIN_MINUTES) -> int:
    if not least <= minutes <= MAX_MINUTES:
        message = _("Choose from %(least)d to %(most)d minutes.")
        raise Invalid(message % {"least": least, "most": MAX_MINUTES}, field)
    return minutes
