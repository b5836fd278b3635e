from pathlib import Path
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from backups.second_folder import EXAMPLE, LONGEST
from web.forms.accounts import PasswordForm


class SecondFolderForm(PasswordForm):
    folder = forms.CharField(
        label=_("Folder"),
        max_length=LONGEST,
        widget=forms.TextInput({"spellcheck": "false", "autocomplete": "off"}),
    )
    field_order = ["folder", "password"]

    def __init__(self, data: Any, current: str | None) -> None:
        super().__init__(data, initial={"folder": current and Path(current).parent})
        self.fields["folder"].help_text = _("Paste its whole path, such as %s") % EXAMPLE
