from datetime import date, datetime, time
from typing import Any

from django import forms
from django.forms.models import model_to_dict
from django.forms.utils import from_current_timezone
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.registry import GAMES
from people.models import Group, Staff
from sessions_app.content import library
from sessions_app.content.personalising import LEAD
from sessions_app.models import Mode, Session, Timing
from sessions_app.planning import LEAD_LIMIT, MAX_MINUTES, MIN_MINUTES, PERIOD, STANDARD_MINUTES
from web.forms.fields import date_field, tick_field


def _minutes(label: Any, initial: int = STANDARD_MINUTES, least: int = MIN_MINUTES) -> forms.Field:
    return forms.IntegerField(
        label=label, min_value=least, max_value=MAX_MINUTES, initial=initial, required=False
    )


def _choice(label: Any, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


def _time(label: Any, required: bool = False) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, "%H:%M")
    return forms.TimeField(label=label, widget=widget, required=required)


def _moment(day: date, hour: time) -> datetime:
    moment: datetime = from_current_timezone(datetime.combine(day, hour))
    return moment


class WhenForm(forms.Form):
    date = date_field(_("Date"), required=True)
    time = _time(_("Time"), required=True)

    def __init__(self, actor: Staff, data: Any, starts_at: datetime, **initial: Any) -> None:
        local = timezone.localtime(starts_at)
        super().__init__(
            data,
            initial={"date": local.date(), "time": local.time().replace(second=0, microsecond=0)}
            | initial,
        )
        self.groups = list(Group.objects.visible_to(actor).values_list("pk", "name"))
        if "group" in self.fields:
            self.fields["group"].choices = self.groups  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        plan = {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}
        if "date" in plan and "time" in plan:
            plan["starts_at"] = _moment(plan.pop("date"), plan.pop("time"))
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
    debrief_at = date_field(_("Day of the debrief"))
    mode = _choice(_("Devices"), Mode.choices)
    real_dice = tick_field(_("Use real dice or coins, and type in how they fall"))
    relaxed = tick_field(_("A relaxed pace, with no countdowns on moves"))

    def clean(self) -> dict[str, Any]:
        plan = super().clean()
        if start := plan.get("starts_at"):
            # A bell or a second day that was left as it stood moves with the start.
            moved = start.replace(tzinfo=None) - datetime.combine(
                self.initial["date"], self.initial["time"]
            )
            if "ends_by" in plan and "ends_by" not in self.changed_data:
                plan["ends_by"] = (datetime.combine(start.date(), plan["ends_by"]) + moved).time()
            if "debrief_at" in plan and "debrief_at" not in self.changed_data:
                plan["debrief_at"] += start.date() - self.initial["date"]
            if "ends_by" in plan:
                plan["ends_by"] = _moment(start.date(), plan["ends_by"])
            if "debrief_at" in plan:
                plan["debrief_at"] = _moment(plan["debrief_at"], start.time())
        return plan

    def offer_the_rest(self) -> None:
        self.fields["rest"] = tick_field(
            _("Give the rest of the series this day, time and timing too")
        )


class ScheduleForm(TimingForm):
    group = forms.ChoiceField(label=_("Group"))
    scenario = forms.ChoiceField(label=_("Scenario"))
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
        self.scenarios = {scenario.id: scenario for scenario in library.browse(actor)}
        self.shelves = library.shelved(self.scenarios.values())
        first = {"scenario": next(iter(library.built_in()))}
        super().__init__(actor, data, starts_at, **first | initial)
        self.fields["scenario"].choices = [(key, key) for key in self.scenarios]  # type: ignore[attr-defined]
        if not actor.organisation.original_edition:
            del self.fields["edition"]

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
    lesson, implied = session.lesson, PERIOD if session.timing == Timing.ONE_PERIOD else None
    chosen = {
        name: getattr(lesson, name) for name in ("edition", "lead", "pronouns", "plain_voices")
    }
    if session.ends_by and session.ends_by - session.starts_at != implied:
        chosen["ends_by"] = timezone.localtime(session.ends_by).time()
    if session.debrief_at:
        chosen["debrief_at"] = timezone.localdate(session.debrief_at)
    return model_to_dict(session) | chosen | lesson.options | {"scenario": lesson.scenario.id}


class HolidayForm(forms.Form):
    name = forms.CharField(label=_("Name"), initial=_("Holiday"))
    first_day = date_field(_("First day"), required=True)
    last_day = date_field(_("Last day"))
