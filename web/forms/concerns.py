from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from records.safeguarding import policy
from records.safeguarding.decisions import DECISIONS


class DecisionForm(forms.Form):
    action = forms.ChoiceField(choices=[(action.value, action.label) for action in DECISIONS])
    revision = forms.IntegerField(required=False)
    note = forms.CharField(required=False)


class SignalForm(forms.Form):
    besides = forms.UUIDField(required=False)


class TypedForm(forms.Form):
    """Names a line or an answer on the page of everything typed."""

    do = forms.ChoiceField(choices=[(each, each) for each in ("hide", "show", "flag")])
    table = forms.IntegerField(required=False, min_value=0, max_value=999)
    line = forms.IntegerField(required=False, min_value=0, max_value=10**9)
    answer = forms.UUIDField(required=False)
    version = forms.CharField(required=False)


class PhrasesField(forms.CharField):
    widget = forms.Textarea({"rows": 4, "dir": "auto"})

    def clean(self, value: Any) -> list[str]:
        text: str = super().clean(value)
        return text.splitlines()


class SafeguardingForm(forms.Form):
    safety_phrases = PhrasesField(
        label=_("Phrases that may mean someone is unsafe"),
        help_text=_("One on each line, such as local slang or the name of a place."),
        required=False,
    )
    unkind_phrases = PhrasesField(
        label=_("Phrases that are unkind"),
        help_text=_("One on each line, such as a nickname that is being used to hurt someone."),
        required=False,
    )
    escalate_minutes = forms.IntegerField(
        label=_("Minutes before an unread concern goes to the safeguarding lead"),
        help_text=_("This is for words about safety, and for requests to talk."),
        min_value=policy.LEAST_MINUTES,
        max_value=policy.MOST_MINUTES,
    )


class TrialForm(forms.Form):
    text = forms.CharField(label=_("A sentence to try"), max_length=policy.TRIAL_LIMIT)
    name = forms.CharField(
        label=_("A name to treat as on the class list"), initial="Sam", required=False
    )
