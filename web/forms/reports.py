from datetime import timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from debrief.models import Export
from people.models import Group, Staff
from web.forms.fields import date_field

USUAL_RANGE = timedelta(weeks=13)


class RangeForm(forms.Form):
    group = forms.ChoiceField(label=_("Group"), required=False)
    first_day = date_field(_("From"), required=True)
    last_day = date_field(_("To"), required=True)
    format = forms.ChoiceField(label=_("Format"), choices=Export.Format)
    remove_names = forms.BooleanField(label=_("Remove students’ names"), required=False)

    def __init__(self, actor: Staff, data: Any) -> None:
        today, groups = (
            timezone.localdate(),
            [*Group.objects.visible_to(actor).values_list("pk", "name")],
        )
        first = groups[0][0] if groups else ""
        super().__init__(
            data, initial={"group": first, "first_day": today - USUAL_RANGE, "last_day": today}
        )
        self.fields["group"].choices = [*groups, ("", _("All my groups"))]  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        wanted = self.cleaned_data
        wanted["named"], wanted["group"] = (
            not wanted.pop("remove_names"),
            wanted.get("group") or None,
        )
        return wanted
