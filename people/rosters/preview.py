"""Who a roster holds, and which of its rows are not students."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _
from msgspec import Struct

from people.models.group import NAME_LIMIT
from people.names import read_name
from people.refusals import Invalid
from people.rosters.columns import FIELDS, Columns, find_header, guess_columns
from people.rosters.grid import ROW_LIMIT, Grid, Row, too_many_rows

_STUDENT_ROLES = re.compile(r"student|pupil|learner|client|child|^s$", re.I)
_LEFT = re.compile(r"tobedeleted|inactive|withdrawn|dropped|deleted|left|transferred.*", re.I)
_ADULT = re.compile(
    r"^(mr|mrs|ms|miss|mx|dr|prof|coach)\.? |\((teacher|staff|ta|aide|instructor)\)"
    r"|^(teacher|instructor|staff)\s*:",
    re.I,
)
_NOT_A_PERSON = re.compile(
    r"points( possible)?|manual posting|muted|date|class average|average|totals?\b.*"
    r"|test student|.*_previewuser.*|#.*|sep=.?",
    re.I,
)
_TITLE = re.compile(
    r"\b(class|period|roster|register|list|year|grade|term|semester|room|section|school|report"
    r"|export(ed)?|generated|students)\b|:",
    re.I,
)


class Listed(Struct):
    row: int
    name: str
    preferred_name: str
    chosen: bool  # whether the roster gave the preferred name, or it is just the first name
    id: str
    sections: list[str]


class Skipped(Struct):
    row: int
    text: str
    reason: str
    repeat: bool = False


class Preview(Struct):
    students: list[Listed]
    skipped: list[Skipped]
    warnings: list[str]
    headings: list[str]
    columns: Columns  # counting from 0

    @property
    def sections(self) -> dict[str, int]:
        return dict(sorted(Counter(s for person in self.students for s in person.sections).items()))


def preview_of(grid: Grid, corrections: Mapping[str, int | None], keep: Collection[int]) -> Preview:
    header = find_header(grid)
    body = [row for row in grid if header is None or row.number > header.row.number]
    if len(body) > ROW_LIMIT:
        raise too_many_rows()
    width = max((len(row.cells) for row in grid), default=0)
    chosen = {**(header.columns if header else guess_columns(body)), **corrections}
    columns = {f: i for f, i in chosen.items() if f in FIELDS and i is not None and 0 <= i < width}
    # Headings are shown but cells never are, since one might be a password.
    headings = [*(header.row.cells if header else ()), *[""] * width][:width]
    preview = Preview([], [], [], headings, columns)
    if header:
        above = [row for row in grid if row.number < header.row.number]
        preview.skipped += [Skipped(row.number, "", _("Above the headings")) for row in above]
    elif "family" in columns and not corrections:
        preview.warnings.append(
            _("There are no headings, so check that first and last names are the right way round.")
        )
    for row in body:
        if header and row.cells == header.row.cells:
            preview.skipped.append(Skipped(row.number, "", _("The headings again")))
        else:
            _take(preview, row, row.number in keep, titled=header is None)
    _merge_repeats(preview)
    if not (preview.students or preview.skipped or width > 1):
        raise Invalid(_("There are no names in that."))
    return preview


def _take(preview: Preview, row: Row, keep: bool, *, titled: bool) -> None:
    cell = defaultdict(str, {f: "".join(row.cells[i : i + 1]) for f, i in preview.columns.items()})
    parts = " ".join(filter(None, [cell["given"], cell["family"]]))
    written = parts.replace(",", "") or cell["name"] or cell["preferred"]
    if not any(map(str.isalpha, written)) or len(written) > NAME_LIMIT:
        fault = _("Too long for a name") if len(written) > NAME_LIMIT else _("No name")
        preview.skipped.append(Skipped(row.number, "", fault))
        return
    name = read_name(written)
    if not keep and (reason := _why_not(name.full, written, cell, titled)):
        preview.skipped.append(Skipped(row.number, name.full, reason))
        return
    chosen = cell["preferred"][:NAME_LIMIT] or name.nickname
    preferred = chosen or cell["given"] or name.preferred
    sections = re.split(r"\s*;\s*|, and | and (?=.*\d)", cell["section"])
    listed = [section[:NAME_LIMIT] for section in sections if section]
    external_id = cell["id"].lstrip("'")[:NAME_LIMIT]
    preview.students.append(
        Listed(row.number, name.full, preferred, bool(chosen), external_id, listed)
    )


def _why_not(name: str, written: str, cell: Mapping[str, str], titled: bool) -> str | None:
    if cell["role"] and not _STUDENT_ROLES.search(cell["role"]):
        return _("Not a student (%s)") % cell["role"][:30]
    if _LEFT.fullmatch(cell["status"]):
        return _("No longer enrolled")
    if _NOT_A_PERSON.fullmatch(name) or (
        titled and _TITLE.search(name) and not _ADULT.search(name)
    ):
        return _("Doesn’t look like a person")
    return (
        _("Looks like a member of staff") if _ADULT.search(name) or _ADULT.search(written) else None
    )


def _merge_repeats(preview: Preview) -> None:
    """The same id and name is one student. Sharing only one of the two is worth a warning."""
    students: dict[tuple[str, str] | int, Listed] = {}
    for person in preview.students:
        first = students.setdefault((person.id, person.name) if person.id else person.row, person)
        if first is not person:
            first.sections += [s for s in person.sections if s not in first.sections]
            reason = _("The same student as row %d") % first.row
            preview.skipped.append(Skipped(person.row, person.name, reason, repeat=True))
    preview.students = list(students.values())
    preview.skipped.sort(key=lambda skipped: skipped.row)

    ids = Counter(person.id for person in preview.students if person.id)
    for person in preview.students:
        if ids[person.id] > 1:
            warning = _("%(name)s shares the id %(id)s with another row, so it is left off.")
            preview.warnings.append(warning % {"name": person.name, "id": person.id})
            person.id = ""
    for name, count in Counter(person.name for person in preview.students).items():
        if count > 1:
            warning = _(
                "%(count)d students are called %(name)s. They are kept as different people."
            )
            preview.warnings.append(warning % {"count": count, "name": name})
