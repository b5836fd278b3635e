"""The list of names as it is typed or uploaded, and the corrections made in its preview."""

import hashlib
from functools import cached_property
from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from people.groups import kinds_for
from people.models import Role, Staff
from people.rosters import read_roster
from people.rosters.grid import SIZE_LIMIT
from people.rosters.importing import in_section
from people.rosters.preview import Listed, Preview
from people.text import as_number

COLUMN_LABELS = {
    "given": _("First name"),
    "family": _("Last name"),
    "name": _("Whole name"),
    "preferred": _("Preferred name"),
    "id": _("Id"),
    "section": _("Section"),
}
EACH_SECTION = "*"


class RosterForm(forms.Form):
    """The file stays in the browser, which sends it again with each correction."""

    names = forms.CharField(
        label=_("Students"),
        help_text=_(
            "Type one name per line, or paste from a spreadsheet. "
            "Put a preferred name in brackets: Robert (Rae) Diaz."
        ),
        widget=forms.Textarea({"rows": 7, "spellcheck": "false"}),
        required=False,
        strip=False,
    )
    file = forms.FileField(
        label=_("Or choose a file"),
        help_text=_(
            "CSV, TSV, XLSX, XLS, ODS or a OneRoster zip, up to 5 MB. "
            "Aside keeps only names, ids and sections, and never the file."
        ),
        widget=forms.FileInput({"data-limit": SIZE_LIMIT}),
        required=False,
    )

    @cached_property
    def source(self) -> bytes | str:
        file = self.files.get("file")
        return file.read(SIZE_LIMIT + 1) if file else str(self.data.get("names", ""))

    @cached_property
    def fingerprint(self) -> str:
        source = self.source
        return hashlib.sha256(
            source.encode(errors="replace") if isinstance(source, str) else source
        ).hexdigest()

    @property
    def previewed(self) -> bool:
        """Corrections, and a press of Save, count only for the list that they were made on."""
        return self.data.get("previewed") == self.fingerprint

    @property
    def attempt(self) -> str:
        """The same for each press of Save on one page, until something on it is changed."""
        data: Any = self.data
        sent = sorted(each for each in data.lists() if each[0] != "csrfmiddlewaretoken")
        return hashlib.sha256(ascii(sent).encode()).hexdigest()

    def picked(self, name: str) -> list[str]:
        data: Any = self.data
        return list(data.getlist(name)) if self.previewed else []

    @cached_property
    def preview(self) -> Preview:
        columns = {
            field: as_number(value)
            for field in COLUMN_LABELS
            for value in self.picked(f"column-{field}")
        }
        return read_roster(
            self.source, columns, [as_number(row) or 0 for row in self.picked("keep")]
        )

    @property
    def section(self) -> str:
        offered = (*self.preview.sections, EACH_SECTION)
        return next((section for section in self.picked("section") if section in offered), "")

    @property
    def listed(self) -> list[Listed]:
        return in_section(self.preview, self.section.replace(EACH_SECTION, ""))

    def students(self, name: str) -> list[UUID]:
        return [forms.UUIDField().clean(value) for value in self.picked(name) if value]


class NewGroupForm(RosterForm):
    name = forms.CharField(label=_("Group name"), required=False)
    kind = forms.ChoiceField(
        label=_("Kind of group"),
        help_text=_(
            "A therapy group shows no list of names to join, and starts with countdowns off."
        ),
        widget=forms.RadioSelect,
    )
    field_order = ["name", "kind", "names", "file"]

    def __init__(self, actor: Staff, *data: Any) -> None:
        super().__init__(*data)
        actor.require(Role.TEACHER, Role.THERAPIST)
        kinds = kinds_for(actor)
        self.fields["kind"].choices = [(kind, kind.label) for kind in kinds]  # type: ignore[attr-defined]
        self.initial["kind"] = kinds[0]

    @property
    def by_section(self) -> dict[str, list[Listed]]:
        if self.section == EACH_SECTION:
            return {section: in_section(self.preview, section) for section in self.preview.sections}
        return {self.section: self.listed}
