from typing import Any

from django import forms
from django.http import QueryDict

from records.follow_ups import TEXT_LIMIT
from records.models import FollowUp


class WordingForm(forms.Form):
    """One follow-up's box. A page sends them all together, so that none is left behind."""

    text = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2, "dir": "auto", "maxlength": TEXT_LIMIT}),
    )
    was = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, follow_up: FollowUp, data: QueryDict | None = None) -> None:
        initial = dict.fromkeys(["text", "was"], follow_up.text)
        super().__init__(data.dict() if data else None, prefix=str(follow_up.pk), initial=initial)
        self.follow_up = follow_up

    def clean(self) -> dict[str, Any]:
        """A box that wasn't touched saves nothing, so an old tab can't undo a newer one."""
        typed = self.cleaned_data
        return {} if typed.get("text") == typed.get("was") else typed

    def allow_replacing(self) -> None:
        """Once they have been shown what is stored."""
        self.data = {**self.data, self.add_prefix("was"): self.follow_up.text}
