from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from people.models import Student
from people.namesakes import labels
from people.refusals import Match
from records.goals import Applies
from records.models import Client, Measure, Note
from web.forms.fields import LinesField, date_field, tick_field


def _area(label: Any, rows: int = 3, required: bool = False, **more: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "dir": "auto"})
    return forms.CharField(label=label, widget=widget, required=required, **more)


class NewClientForm(forms.Form):
    name = forms.CharField(label=_("A new client, for one-to-one work"))
    same = forms.UUIDField(required=False)
    namesake = forms.BooleanField(required=False)
    matches: list[Match] | None = None  # who the name may be, once it has been refused


class ClientForm(forms.Form):
    consent = forms.ChoiceField(label=_("Consent"), choices=Client.Consent)
    access_needs = _area(
        _("Access needs"), help_text=_("Such as time to answer, or typing in place of speech.")
    )
    avoid = _area(
        _("Topics to avoid"),
        help_text=_(
            "One on each line. Only you see these, and you’re warned if a scenario has one."
        ),
    )


class DatesField(LinesField):
    def to_python(self, value: Any) -> list[date]:
        try:
            return [date.fromisoformat(line) for line in super().to_python(value)]
        except ValueError:
            raise forms.ValidationError(_("Write each date as 2027-03-26.")) from None


class GoalForm(forms.Form):
    wording = _area(_("The goal, in the plan’s own words"), required=True)
    label = forms.CharField(label=_("A short label"), help_text=_("All that a paired phone shows."))
    measure = forms.ChoiceField(label=_("Measured by"), choices=Measure)
    target = forms.IntegerField(label=_("Target"), initial=4)
    out_of = forms.IntegerField(label=_("Out of"), initial=5, required=False)
    running = forms.IntegerField(label=_("Sessions running"), initial=3)
    at_most = tick_field(_("The aim is this number or less"))
    baseline = forms.FloatField(
        label=_("Baseline"), help_text=_("For trials, the percentage independent."), required=False
    )
    prompt_levels = LinesField(_("Prompt levels"), _("One on each line, least help first."))
    anchors = LinesField(_("Five anchors"), _("One on each line, from −2 to +2. 0 is expected."))
    report_dates = DatesField(_("Report dates"), _("One on each line, as 2027-03-26."))

    def ask_which_sessions(self, edited_before: bool) -> None:
        choices = [c for c in Applies.choices if edited_before or c[0] != Applies.SINCE_EDIT]
        self.fields["applies"] = forms.ChoiceField(
            label=_("This applies"),
            choices=choices,
            initial=Applies.FROM_NOW,
            widget=forms.RadioSelect,
        )


class NoteForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    shared_was = forms.CharField(widget=forms.HiddenInput, required=False)
    format = forms.ChoiceField(label=_("Format"), choices=Note.Format)
    shared = _area(
        _("What the group did"),
        help_text=_("Written once, for everyone’s note. Other members’ names become “a peer”."),
    )
    observed = _area(_("What you observed"), 2)
    assessment = _area(_("Your assessment"), 4)
    plan = _area(_("Your plan"), 2)


class AddendumForm(forms.Form):
    text = _area(_("A correction"), required=True)


class FollowUpForm(forms.Form):
    student = forms.ChoiceField(label=_("Student"))
    text = forms.CharField(label=_("What to follow up"), required=False)

    def __init__(self, data: Any, students: list[Student]) -> None:
        super().__init__(data)
        self.fields["student"].choices = [("", ""), *labels(students).items()]  # type: ignore[attr-defined]


class DaysForm(forms.Form):
    first_day = date_field(_("From"), required=True)
    last_day = date_field(_("To"), required=True)
