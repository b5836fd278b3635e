from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from records.models import Retention
from records.oversight.retention import MOST_MONTHS


class PolicyForm(forms.Form):
    COUNTED_FROM = {
        Retention.Kind.WORDS: _("From the game’s last session. Attendance and the moves stay."),
        Retention.Kind.SESSIONS: _("From the game’s last session. Therapy notes stay."),
        Retention.Kind.THERAPY: _("From the client’s last session. Goals, marks and notes all go."),
        Retention.Kind.FOLLOW_UPS: _("From when it was closed."),
        Retention.Kind.CONCERNS: _("From when it was closed. It keeps its words until then."),
        Retention.Kind.GROUPS: _("From when a student was last added."),
        Retention.Kind.REQUESTS: _("From when it was closed."),
    }

    def __init__(self, data: Any, policy: dict[str, int | None]) -> None:
        super().__init__(data, initial=policy)
        for kind, hint in self.COUNTED_FROM.items():
            self.fields[kind.value] = forms.IntegerField(
                label=kind.label, help_text=hint, min_value=1, max_value=MOST_MONTHS, required=False
            )
