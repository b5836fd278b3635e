from datetime import datetime
from typing import Any

from django import forms
from django.forms.utils import from_current_timezone
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from people.models import Group, Staff
from sessions_app.content.library import scenarios
from sessions_app.scheduling import MAX_MINUTES, MIN_MINUTES, STANDARD_MINUTES


def _minutes(label: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=MIN_MINUTES, max_value=MAX_MINUTES, initial=STANDARD_MINUTES
    )


class ScheduleForm(forms.Form):
    group = forms.ChoiceField(label=_("Group"))
    date = forms.DateField(label=_("Date"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    time = forms.TimeField(label=_("Time"), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    scenario = forms.ChoiceField(label=_("Scenario"), widget=forms.RadioSelect)
    play_minutes = _minutes(_("Minutes of play"))
    debrief_minutes = _minutes(_("Minutes of debrief"))
    real_dice = forms.BooleanField(
        label=_("We’ll roll real dice and type in the totals"), required=False
    )

    def __init__(self, actor: Staff, data: Any, starts_at: datetime, **initial: Any) -> None:
        local = timezone.localtime(starts_at)
        self.scenarios = scenarios()
        self.groups = list(Group.objects.visible_to(actor).values_list("pk", "name"))
        first = {"scenario": next(iter(self.scenarios)), "date": local.date(), "time": local.time()}
        super().__init__(data, initial=first | initial)
        self.fields["group"].choices = self.groups  # type: ignore[attr-defined]
        self.fields["scenario"].choices = [(key, key) for key in self.scenarios]  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        plan = self.cleaned_data
        if "date" in plan and "time" in plan:
            local = datetime.combine(plan.pop("date"), plan.pop("time"))
            plan["starts_at"] = from_current_timezone(local)
        return plan
