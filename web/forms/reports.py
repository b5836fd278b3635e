from datetime import timedelta
from typing import Any

from django import forms
from django.http import QueryDict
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

    def __init__(self, actor: Staff, data: Any, last_time: QueryDict) -> None:
        """`last_time` is the query that `as_query` made, so that a download resets nothing."""
        today = timezone.localdate()
        groups = [*Group.objects.visible_to(actor).values_list("pk", "name")]
        first = groups[0][0] if groups else ""
        usual = {"group": first, "first_day": today - USUAL_RANGE, "last_day": today}
        super().__init__(data, initial=usual | last_time.dict())
        self.fields["group"].choices = [*groups, ("", _("All my groups"))]  # type: ignore[attr-defined]

    def as_query(self) -> dict[str, str]:
        return {name: self.data.get(name, "") for name in self.fields}

    def clean(self) -> dict[str, Any]:
        wanted = self.cleaned_data
        wanted["named"], wanted["group"] = (
            not wanted.pop("remove_names"),
            wanted.get("group") or None,
        )
        return wanted


def query_for(export: Export) -> dict[str, str]:
    """The form as it was when that file was asked for."""
    first_day, last_day = map(str, export.days)
    return {
        "group": str(export.group_id or ""),
        "first_day": first_day,
        "last_day": last_day,
        "format": export.format,
        "remove_names": "" if export.named else "on",
    }
