from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from debrief.models import Revision
from debrief.review import deciding
from people.models import Staff
from web.forms.fields import date_field, staff_field

MOST_CLASSES = 50


class FilterForm(forms.Form):
    first_day = date_field(_("From"))
    last_day = date_field(_("To"))

    def __init__(self, actor: Staff, data: Any) -> None:
        super().__init__(data)
        everyone = actor.organisation.staff.values_list("pk", "name")
        self.fields["staff"] = staff_field(_("Staff"), everyone, _("Anyone"), required=False)


class QueueForm(FilterForm):
    status = forms.ChoiceField(
        label=_("Status"), choices=[*Revision.Status.choices[:3], ("", _("Any"))], required=False
    )

    def __init__(self, actor: Staff, data: Any) -> None:
        super().__init__(actor, {"status": Revision.Status.WAITING} | data.dict())
        classes, hint = deciding.classes_of(actor), ""
        if len(classes.order_by().values("pk")[: MOST_CLASSES + 1]) > MOST_CLASSES:
            staff = self._chosen("staff", self.fields["staff"])
            group = self._chosen("group", forms.UUIDField())
            classes = classes.filter(Q(facilitator=staff) | Q(pk=group))
            hint = gettext("Filter by staff to list their classes.")
        groups = [
            ("", _("Any")),
            (deciding.THERAPY, _("Therapy groups")),
            *classes.values_list("pk", "name"),
        ]
        self.fields["group"] = forms.ChoiceField(
            label=_("Group"), choices=groups, required=False, help_text=hint
        )

    def _chosen(self, name: str, field: forms.Field) -> Any:
        try:
            return field.clean(self.data.get(name))
        except forms.ValidationError:
            return None


class TrailForm(FilterForm):
    student = forms.CharField(label=_("Student’s name or id"), required=False, max_length=100)
    request = forms.UUIDField(widget=forms.HiddenInput, required=False)
