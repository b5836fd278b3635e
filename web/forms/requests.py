from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from web.forms.fields import date_field, reason_field, tick_field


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
