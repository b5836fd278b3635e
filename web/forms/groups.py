from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from people.models import Student


class GroupForm(forms.Form):
    name = forms.CharField(label=_("Group name"))
    avoid = forms.CharField(
        label=_("Topics to avoid"),
        help_text=_(
            "One on each line. Every table is shown this list, without a reason, "
            "and you’re warned if a scenario mentions one."
        ),
        widget=forms.Textarea({"rows": 3}),
        required=False,
    )


class KeepApartForm(forms.Form):
    one = forms.ChoiceField(label=_("Keep"))
    other = forms.ChoiceField(label=_("Apart from"))

    def __init__(self, data: Any, students: list[Student], labels: dict[UUID, str]) -> None:
        super().__init__(data)
        for field in self.fields.values():
            field.choices = [("", ""), *((s.pk, labels[s.pk]) for s in students)]  # type: ignore[attr-defined]


class KnownStudentForm(forms.Form):
    student_id = forms.UUIDField()


class StudentForm(forms.Form):
    name = forms.CharField(label=_("Full name"), help_text=_("Only you see this."))
    preferred_name = forms.CharField(
        label=_("Preferred name"), help_text=_("Classmates and reports see this.")
    )
