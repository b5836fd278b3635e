from datetime import datetime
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
from sessions_app.models import Session
from sessions_app.scheduling import LEAD_LIMIT, MAX_MINUTES, MIN_MINUTES, STANDARD_MINUTES


def _minutes(label: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=MIN_MINUTES, max_value=MAX_MINUTES, initial=STANDARD_MINUTES
    )


def _tick(label: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


def _choice(label: Any, choices: dict[str, Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False)


class TimingForm(forms.Form):
    """All that there is to choose for a session that continues another."""

    date = forms.DateField(label=_("Date"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    time = forms.TimeField(label=_("Time"), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    play_minutes = _minutes(_("Minutes of play"))
    debrief_minutes = _minutes(_("Minutes of debrief"))
    real_dice = _tick(_("Use real dice or coins, and type in how they fall"))
    relaxed = _tick(_("A relaxed pace, with no countdowns on moves"))

    def __init__(self, actor: Staff, data: Any, starts_at: datetime, **initial: Any) -> None:
        local = timezone.localtime(starts_at)
        super().__init__(data, initial={"date": local.date(), "time": local.time()} | initial)

    def clean(self) -> dict[str, Any]:
        plan = self.cleaned_data
        if "date" in plan and "time" in plan:
            local = datetime.combine(plan.pop("date"), plan.pop("time"))
            plan["starts_at"] = from_current_timezone(local)
        return plan


class ScheduleForm(TimingForm):
    group = forms.ChoiceField(label=_("Group"))
    scenario = forms.ChoiceField(label=_("Scenario"))
    edition = _choice(_("Edition"), {"school": _("School"), "original": _("Original")})

    lead = forms.CharField(
        label=_("The lead’s name"), max_length=LEAD_LIMIT, initial=LEAD, required=False
    )
    pronouns = _choice(_("Pronouns"), {"he": _("he"), "she": _("she"), "they": _("they")})
    plain_voices = _tick(_("Voices without personalities"))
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
    entangled = _tick(_("Each fear and hope names another character"))
    lone_accuser = _tick(_("One accuser is enough"))

    def __init__(self, actor: Staff, data: Any, starts_at: datetime, **initial: Any) -> None:
        self.scenarios = {scenario.id: scenario for scenario in library.browse(actor)}
        self.shelves = library.shelved(self.scenarios.values())
        self.groups = list(Group.objects.visible_to(actor).values_list("pk", "name"))
        first = {"scenario": next(iter(library.built_in()))}
        super().__init__(actor, data, starts_at, **first | initial)
        self.fields["group"].choices = self.groups  # type: ignore[attr-defined]
        self.fields["scenario"].choices = [(key, key) for key in self.scenarios]  # type: ignore[attr-defined]
        if not actor.organisation.original_edition:
            del self.fields["edition"]

    def clean(self) -> dict[str, Any]:
        plan = {name: value for name, value in super().clean().items() if value not in ("", None)}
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
    lesson = session.lesson
    chosen = {
        name: getattr(lesson, name) for name in ("edition", "lead", "pronouns", "plain_voices")
    }
    return model_to_dict(session) | chosen | lesson.options | {"scenario": lesson.scenario.id}
