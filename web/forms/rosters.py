"""The list of names as it is typed or uploaded, and the corrections made in its preview."""

import hashlib
from contextlib import suppress
from functools import cached_property
from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from people.groups import kinds_for
from people.models import Role, Staff
from people.rosters import Corrections, read_roster
from people.rosters.grid import SIZE_LIMIT
from people.rosters.preview import Listed, Preview, Skipped, by_section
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
            "Put a preferred name in brackets before the last name: Robert (Rae) Diaz."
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

    def picked(self, name: str) -> str | None:
        return self.data.get(name) if self.previewed else None

    def by_row(self, kind: str) -> dict[int, str]:
        """The page sends only what was changed, as "row-3", "call-3" or "same-3"."""
        rows = {name: as_number(name.removeprefix(f"{kind}-")) for name in self.data}
        return {row: self.data[name] for name, row in rows.items() if row and self.previewed}

    @property
    def each_section(self) -> bool:
        return self.picked("section") == EACH_SECTION

    @cached_property
    def corrections(self) -> Corrections:
        ticks = self.by_row("row")
        return Corrections(
            sheet=self.picked("sheet") or "",
            heading_row=as_number(self.picked("heading-row") or ""),
            columns={
                field: as_number(value)
                for field in COLUMN_LABELS
                if (value := self.picked(f"column-{field}")) is not None
            },
            section="" if self.each_section else self.picked("section") or "",
            keep={row for row, ticked in ticks.items() if ticked == "true"},
            leave_out={row for row, ticked in ticks.items() if ticked == "false"},
            preferred_names=self.by_row("call"),
        )

    @cached_property
    def preview(self) -> Preview:
        return read_roster(self.source, self.corrections)

    @property
    def rows(self) -> tuple[list[Listed | Skipped], list[Listed | Skipped]]:
        """Those that Aside takes for students, and the rest, whatever has been ticked since."""
        taken: list[Listed | Skipped] = []
        passed_over: list[Listed | Skipped] = []
        entries: list[Listed | Skipped] = [*self.preview.students, *self.preview.skipped]
        for entry in sorted(entries, key=lambda entry: entry.row):
            if isinstance(entry, Listed):
                is_taken = entry.row not in self.corrections.keep
            else:
                is_taken = entry.row in self.corrections.leave_out
            (taken if is_taken else passed_over).append(entry)
        return taken, passed_over

    @property
    def same(self) -> dict[int, UUID | None]:
        return {row: _as_id(value) for row, value in self.by_row("same").items()}

    @cached_property
    def to_remove(self) -> set[UUID]:
        data: Any = self.data
        return set(filter(None, map(_as_id, data.getlist("remove") if self.previewed else [])))


def _as_id(value: str) -> UUID | None:
    with suppress(ValueError):
        return UUID(value)
    return None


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
        listed = self.preview.students
        return (self.each_section and by_section(listed)) or {self.corrections.section: listed}
