from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.forms.utils import from_current_timezone
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.registry import GAMES
from people.models import Group, Staff
from sessions_app import planning, series
from sessions_app.content import library
from sessions_app.content.personalising import LEAD
from sessions_app.models import Mode, Session, Timing
from sessions_app.planning import LEAD_LIMIT, MAX_MINUTES, MIN_MINUTES, STANDARD_MINUTES
from sessions_app.school_days import DAY, SchoolDays
from web.forms.fields import date_field, tick_field

_AS_STORED = (
    "timing", "briefing_minutes", "play_minutes", "debrief_minutes", "mode", "real_dice", "relaxed"
)  # fmt: skip


def _minutes(label: Any, initial: int = STANDARD_MINUTES, least: int = MIN_MINUTES) -> forms.Field:
    return forms.IntegerField(
        label=label, min_value=least, max_value=MAX_MINUTES, initial=initial, required=False
    )


def _choice(label: Any, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


def _time(label: Any, required: bool = False) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, "%H:%M")
    return forms.TimeField(label=label, widget=widget, required=required)


def _on_the_wall(moment: datetime) -> tuple[date, time]:
    local = timezone.localtime(moment)
    return local.date(), time(local.hour, local.minute)


def _moment(day: date, hour: time, stored: tuple[datetime, ...]) -> datetime:
    """A stored one that reads the same is kept: it may be in an hour that the clocks repeat."""
    shown = next((each for each in stored if _on_the_wall(each) == (day, hour)), None)
    moment: datetime = shown or from_current_timezone(datetime.combine(day, hour))
    return moment


class WhenForm(forms.Form):
    date = date_field(_("Date"), required=True)
    time = _time(_("Time"), required=True)
    stored: tuple[datetime, ...] = ()

    def __init__(self, actor: Staff, data: Any, starts_at: datetime, **initial: Any) -> None:
        day, hour = _on_the_wall(starts_at)
        super().__init__(data, initial={"date": day, "time": hour} | initial)
        self.groups = list(Group.objects.visible_to(actor).in_use().values_list("pk", "name"))
        if "group" in self.fields:
            self.fields["group"].choices = self.groups  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        plan = {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}
        if "date" in plan and "time" in plan:
            plan["starts_at"] = _moment(plan.pop("date"), plan.pop("time"), self.stored)
        return plan


class CopyForm(WhenForm):
    group = forms.ChoiceField(label=_("Group"))
    field_order = ["group"]


class TimingForm(WhenForm):
    """All that there is to choose for a session that continues another."""

    timing = _choice(_("Timing"), Timing.choices)
    briefing_minutes = _minutes(_("Minutes of briefing"), initial=0, least=0)
    play_minutes = _minutes(_("Minutes of play"))
    debrief_minutes = _minutes(_("Minutes of debrief"))
    ends_by = _time(_("The bell, if any"))
    debrief_day = date_field(_("Day of the debrief"))
    debrief_time = _time(_("Time of the debrief"))
    mode = _choice(_("Devices"), Mode.choices)
    real_dice = tick_field(_("Use real dice or coins, and type in how they fall"))
    relaxed = tick_field(_("A relaxed pace, with no countdowns on moves"))

    def clean(self) -> dict[str, Any]:
        plan = super().clean()
        if "starts_at" not in plan:
            return plan
        day, hour = _on_the_wall(plan["starts_at"])
        if "ends_by" in plan:
            overnight = datetime.combine(day + DAY, plan["ends_by"]) - datetime.combine(day, hour)
            bell_day = day + DAY if overnight <= timedelta(minutes=MAX_MINUTES) else day
            plan["ends_by"] = _moment(bell_day, plan["ends_by"], self.stored)
        return plan

    def change(self, session: Session) -> None:
        """Makes this the form for a session that is already scheduled."""
        self.stored = tuple(filter(None, (session.starts_at, session.ends_by)))
        self.fields["sequence"] = forms.IntegerField(initial=session.sequence, required=False)
        if series.rest_of(session).exists():
            self.fields["rest"] = tick_field(
                _("Give the rest of the series this day, time and timing too")
            )


class ScheduleForm(TimingForm):
    group = forms.ChoiceField(label=_("Group"))
    scenario = forms.ChoiceField(
        label=_("Scenario"),
        error_messages={"invalid_choice": _("That scenario has been deleted. Choose another.")},
    )
    edition = _choice(_("Edition"), {"school": _("School"), "original": _("Original")})

    lead = forms.CharField(
        label=_("The lead’s name"), max_length=LEAD_LIMIT, initial=LEAD, required=False
    )
    pronouns = _choice(_("Pronouns"), {"he": _("he"), "she": _("she"), "they": _("they")})
    plain_voices = tick_field(_("Voices without personalities"))
    turn_order = _choice(
        _("Who speaks when"),
        {"free": _("Anyone, any time"), "round": _("In turn"), "shuffled": _("In turn, shuffled")},
    )
    actions = forms.IntegerField(
        label=_("Actions a scene"), min_value=1, max_value=99, initial=3, required=False
    )

    gift = forms.CharField(label=_("The Gift"), max_length=60, initial="telepathy", required=False)
    telepaths = _choice(
        _("How many have it"),
        {
            "1": _("One"),
            "maybe": _("One, or maybe nobody"),
            "2": _("Two"),
            "half": _("Half the table"),
            "unknown": _("Anything up to half"),
        },
    )
    repeat_until = date_field(_("Repeat weekly until"))
    same_scenario = tick_field(
        _("Keep this scenario every week, instead of taking the library’s next")
    )
    entangled = tick_field(_("Each fear and hope names another character"))
    lone_accuser = tick_field(_("One accuser is enough"))

    def __init__(self, actor: Staff, data: Any, starts_at: datetime, **initial: Any) -> None:
        first = {"scenario": next(iter(library.built_in()))}
        super().__init__(actor, data, starts_at, **first | initial)
        self.actor = actor
        self._offer(library.shelved(library.browse(actor)))
        if not (actor.organisation.original_edition or initial.get("edition") == "original"):
            del self.fields["edition"]

    def change(self, session: Session) -> None:
        super().change(session)
        del self.fields["repeat_until"], self.fields["same_scenario"]
        own = session.lesson.scenario
        kept = library.Shelf(
            str(_("As scheduled")), str(_("It keeps these words unless you choose others.")), [own]
        )
        others = (scenario for scenario in library.browse(self.actor) if scenario.id != own.id)
        self._offer([kept, *library.shelved(others)])
        if planning.has_newer_words(self.actor, session.lesson):
            self.fields["newer_words"] = tick_field(
                _("The library’s copy has changed since. Use its newer words.")
            )

    def _offer(self, shelves: list[library.Shelf]) -> None:
        self.shelves = shelves
        self.scenarios = {each.id: each for shelf in shelves for each in shelf.scenarios}
        self.fields["scenario"].choices = [(key, key) for key in self.scenarios]  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        plan = super().clean()
        if plan.get("telepaths", "").isdecimal():
            plan["telepaths"] = int(plan["telepaths"])
        options = {
            name: {key: plan.pop(key) for key in game.options_type.__struct_fields__ if key in plan}
            for name, game in GAMES.items()
        }
        if "scenario" in plan:
            plan["options"] = options[self.scenarios[plan["scenario"]].game]
        return plan


def as_initial(session: Session) -> dict[str, Any]:
    """A bell or second day that is the usual one is left blank, so that it goes with the start."""
    lesson, (day, hour) = session.lesson, _on_the_wall(session.starts_at)
    shown = {name: getattr(session, name) for name in ("starts_at", *_AS_STORED)}
    shown |= {name: getattr(lesson, name) for name in planning.WORDING} | lesson.options
    if session.ends_by not in (None, planning.usual_bell(session.starts_at, session.timing)):
        shown["ends_by"] = timezone.localtime(session.ends_by).time()
    if session.debrief_at:
        second_day, second_hour = _on_the_wall(session.debrief_at)
        if second_day != SchoolDays(session.group.organisation).after(day):
            shown["debrief_day"] = second_day
        if second_hour != hour:
            shown["debrief_time"] = second_hour
    return shown | {"group": session.group_id, "scenario": lesson.scenario.id}


class HolidayForm(forms.Form):
    name = forms.CharField(label=_("Name"), initial=_("Holiday"))
    first_day = date_field(_("First day"), required=True)
    last_day = date_field(_("Last day"))
