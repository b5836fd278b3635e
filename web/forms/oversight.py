from typing import Any

from django import forms
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from debrief.models import Revision
from debrief.review import deciding
from people.models import Staff
from records.models import Retention
from records.oversight.retention import MOST_MONTHS
from web.forms.fields import (
    date_field,
    reason_field,
    staff_field,
    text_field,
    tick_field,
)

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
        classes, hint = deciding.classes_of(actor), None
        if len(classes.order_by().values("pk")[: MOST_CLASSES + 1]) > MOST_CLASSES:
            chosen, hint = (
                self._chosen("staff", self.fields["staff"]),
                _("Filter by staff to list their classes."),
            )
            classes = classes.filter(
                Q(facilitator=chosen) | Q(pk=self._chosen("group", forms.UUIDField()))
            )
        groups = [
            ("", _("Any")),
            (deciding.THERAPY, _("Therapy groups")),
            *classes.values_list("pk", "name"),
        ]
        self.fields["group"] = forms.ChoiceField(
            label=_("Group"), choices=groups, required=False, help_text=hint or ""
        )

    def _chosen(self, name: str, field: forms.Field) -> Any:
        try:
            return field.clean(self.data.get(name))
        except forms.ValidationError:
            return None


class TrailForm(FilterForm):
    student = forms.CharField(label=_("Student’s name or id"), required=False, max_length=100)
    request = forms.UUIDField(widget=forms.HiddenInput, required=False)


class VerdictForm(forms.Form):
    comment = text_field(
        _("Comment"), 2_000, 2, required=False, help_text=_("Needed to return it.")
    )


class StudentForm(forms.Form):
    name = forms.CharField(label=_("The student’s full name"))
    external_id = forms.CharField(label=_("Their student id, if they have one"), required=False)


class RequestForm(StudentForm):
    requester = forms.CharField(label=_("Who is asking"), help_text=_("Such as a parent’s name."))
    due_on = date_field(_("Due by"), required=True)


class EmergencyForm(StudentForm):
    reason = reason_field(_("It is logged, and shown to the student’s therapist."))


class ConfirmForm(forms.Form):
    students = forms.TypedMultipleChoiceField(required=False)

    def __init__(self, data: Any, offered: list[Any]) -> None:
        super().__init__(data)
        self.fields["students"].choices = [(pk, pk) for pk in offered]  # type: ignore[attr-defined]


class RedactForm(forms.Form):
    redactions = forms.CharField(
        label=_("Words to remove"),
        help_text=_("One phrase on each line, such as a nickname. It goes wherever it appears."),
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
        required=False,
    )

    def clean_redactions(self) -> list[str]:
        return [line for line in self.cleaned_data["redactions"].splitlines() if line.strip()]


class ReleaseForm(forms.Form):
    recipient = forms.CharField(label=_("Released to"))
    keep_hold = tick_field(_("Keep the hold on deletion afterwards"))


class PolicyForm(forms.Form):
    COUNTED_FROM = {
        Retention.Kind.WORDS: _("From the game’s last session. Attendance and the moves stay."),
        Retention.Kind.SESSIONS: _("From the game’s last session. Therapy notes stay."),
        Retention.Kind.THERAPY: _("From the client’s last session. Goals, marks and notes all go."),
        Retention.Kind.FOLLOW_UPS: _("From when it was closed."),
        Retention.Kind.GROUPS: _("From when a student was last added."),
        Retention.Kind.REQUESTS: _("From when it was closed."),
    }

    def __init__(self, data: Any, policy: dict[str, int | None]) -> None:
        super().__init__(data, initial=policy)
        for kind, hint in self.COUNTED_FROM.items():
            self.fields[kind.value] = forms.IntegerField(
                label=kind.label, help_text=hint, min_value=1, max_value=MOST_MONTHS, required=False
            )
