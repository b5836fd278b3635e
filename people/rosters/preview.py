"""Who a roster holds. Each row that is not blank is the headings, a student, or skipped."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _
from msgspec import Struct

from people.names import (
    NAME_LIMIT,
    Name,
    is_never_said,
    is_pseudonym,
    plain_name,
    read_name,
    words_in,
)
from people.refusals import Invalid
from people.rosters import columns as headings
from people.rosters.columns import Columns, Header
from people.rosters.grid import PREAMBLE, ROW_LIMIT, Grid, Row, Source, too_many_rows
from people.rosters.sections import no_section, sections_in
from people.rosters.titles import is_title, span_of_students, why_not_a_student
from people.text import clean_name, folded

_LEFT = re.compile(r"tobedeleted|inactive|withdrawn|dropped|deleted|left|transferred.*", re.I)


class Corrections(Struct, frozen=True):
    """What a person has put right in a preview. Rows are given by their numbers."""

    sheet: str = ""
    heading_row: int | None = None  # 0 if there is none
    columns: Mapping[str, int | None] = {}
    section: str = ""
    keep: Collection[int] = ()
    leave_out: Collection[int] = ()
    preferred_names: Mapping[int, str] = {}


class Listed(Struct):
    row: int
    name: str
    preferred_name: str
    chosen: bool  # whether the roster or a correction gave the preferred name
    id: str
    sections: list[str]
    corrected: bool = False  # a person typed the preferred name for this import
    guessed: bool = False  # the preferred name could as well be another part of the name
    offer: str = ""  # a remark that may be what they like to be called
    left_off: list[str] = []  # tags and remarks beside the name, which are not saved
    doubt: str = ""  # why a person should look at this row


class Skipped(Struct):
    row: int
    text: str
    reason: str
    repeat: bool = False
    can_keep: bool = False


class Preview(Struct):
    students: list[Listed]
    skipped: list[Skipped]
    warnings: list[str]
    headings: list[str]
    columns: Columns  # counting from 0
    heading_row: int  # 0 if there is none
    first_rows: dict[int, str]  # how each row that could be the headings begins
    sections: dict[str, int]  # how many students each has, before one is chosen
    sheets: list[str]
    sheet: str


def preview_of(source: Source, corrections: Corrections) -> Preview:
    if not source.grid:
        raise Invalid(_("There are no names in that."))
    table = _Table(source.grid, corrections)
    preview = Preview(
        students=[],
        skipped=[],
        warnings=[*source.warnings, *_warnings(source, table)],
        headings=table.headings,
        columns=table.columns,
        heading_row=table.heading_row,
        first_rows={row.number: row.first[:40] for row in source.grid[:PREAMBLE]},
        sections={},
        sheets=list(source.sheets),
        sheet=source.sheet,
    )
    for row in source.grid:
        if row.number != table.heading_row:
            match table.read(row, corrections):
                case Listed() as person:
                    preview.students.append(person)
                case Skipped() as skipped:
                    preview.skipped.append(skipped)
    _merge_repeats(preview, corrections.keep)
    _take_section(preview, corrections)
    _mark_namesakes(preview)
    preview.skipped.sort(key=lambda skipped: skipped.row)
    return preview


class _Table:
    """A list's layout and its usual row, against which an odd one stands out."""

    def __init__(self, grid: Grid, corrections: Corrections) -> None:
        if unknown := corrections.columns.keys() - set(headings.FIELDS):
            message = _("“%(field)s” isn’t a kind of column. Use one of: %(fields)s.")
            blanks = {"field": min(unknown)[:30], "fields": ", ".join(headings.FIELDS)}
            raise Invalid(message % blanks, "columns")
        self.header = header = _header(grid, corrections.heading_row)
        self.heading_row = header.row.number if header else 0
        self.body = body = [row for row in grid if row.number > self.heading_row]
        if len(body) > ROW_LIMIT:
            raise too_many_rows()
        width = max((len(row.cells) for row in grid), default=0)
        found = header.columns if header else {}
        found = headings.without_repeats(found, body)
        self.is_guess = not found.keys() & headings.NAME_FIELDS
        if self.is_guess:
            guess = headings.guess_columns(body)
            found = {f: i for f, i in guess.items() if i not in found.values()} | found
        self.columns = {
            field: index
            for field, index in {**found, **corrections.columns}.items()
            if index is not None and 0 <= index < width
        }
        self.is_corrected = self.columns != found
        # Other columns' cells are never shown, since one might be a password.
        self.headings = [*(header.row.cells if header else ()), *[""] * width][:width]
        self.usual_width = headings.usual_width(body)
        self.sections = {self.cell(row, "section") for row in body}
        commas = sum("," in plain_name(self.cell(row, "name")) for row in body)
        self.family_first = commas > 1 and commas * 2 > len(body)
        self.set_apart = _set_apart(body)
        # "Type" may be day or boarding, and "Role" a job in the class.
        self.has_roles = any(
            kind.search(role)
            for role in {self.cell(row, "role") for row in body}
            for kind in (headings.STUDENT_ROLE, headings.ADULT_ROLE)
        )
        span = span_of_students([self.written(row) for row in body])
        first = 0 if header else span.start
        self.among_students = {row.number for row in body[first : span.stop]}

    def cell(self, row: Row, field: str) -> str:
        return row.cell(self.columns[field]) if field in self.columns else ""

    def parts(self, row: Row) -> tuple[str, str]:
        """The given and family names, or the whole name and nothing."""
        given, family = self.cell(row, "given"), self.cell(row, "family")
        whole = given or family or self.cell(row, "name") or self.cell(row, "preferred")
        return whole, family if given else ""

    def written(self, row: Row) -> str:
        return " ".join(self.parts(row)).strip()

    def read(self, row: Row, corrections: Corrections) -> Listed | Skipped:
        written = self.written(row)
        try:
            name = read_name(*self.parts(row))
        except Invalid:
            text = written or (row.first if row.filled == 1 else "")
            fault = _("Too long for a name") if len(written) > NAME_LIMIT else _("No name")
            return Skipped(row.number, text[:NAME_LIMIT], self._out_of_place(row) or fault)
        if row.number in corrections.leave_out:
            return Skipped(row.number, name.full, _("Left out by you"), can_keep=True)
        kept = row.number in corrections.keep
        if not kept and (reason := self._why_not(row, written)):
            return Skipped(row.number, written[:NAME_LIMIT], reason, can_keep=True)
        typed = corrections.preferred_names.get(row.number, "").strip()
        chosen = typed and clean_name(typed, NAME_LIMIT, "preferred_names")
        chosen = chosen or _preferred(self.cell(row, "preferred"), name.full)
        sections = sections_in(self.cell(row, "section"), self.sections) or row.sections
        return Listed(
            row=row.number,
            name=name.full,
            preferred_name=chosen or name.preferred,
            chosen=bool(chosen) or name.chosen,
            id=self.cell(row, "id").lstrip("'")[:NAME_LIMIT],
            sections=list(sections),
            corrected=bool(typed),
            guessed=name.guessed and not chosen,
            offer="" if chosen else name.offer,
            left_off=list(name.left_off),
            doubt="" if kept else self._doubt(row, name, plain_name(written)),
        )

    def _out_of_place(self, row: Row) -> str:
        if row.number < self.heading_row:
            return _("Above the headings")
        return _("The headings again") if self.header and row.cells == self.header.row.cells else ""

    def _why_not(self, row: Row, written: str) -> str:
        if reason := self._out_of_place(row) or row.not_a_student:
            return reason
        role = self.cell(row, "role") if self.has_roles else ""
        if role and (headings.ADULT_ROLE.search(role) or not headings.STUDENT_ROLE.search(role)):
            return _("Not a student (%s)") % role[:30]
        if _LEFT.fullmatch(self.cell(row, "status")):
            return _("No longer enrolled")
        if headings.is_name_heading(written):
            return _("Looks like a heading")
        like_others = row.filled > 1 or self.usual_width == 1
        is_among = self._is_full(row) or (like_others and row.number in self.among_students)
        return why_not_a_student(written, among_students=is_among)

    def _is_full(self, row: Row) -> bool:
        return row.filled >= max(self.usual_width, 2) or all(self.parts(row))

    def _doubt(self, row: Row, name: Name, plain: str) -> str:
        commas = plain.count(",") - sum(f", {tag}" in plain for tag in name.left_off)
        turned = commas > 0 and not plain.replace(",", "").startswith(name.full)
        if turned and (commas > 1 or not self.family_first):
            return _("“%s” is read as one student. If it is more, give each a line.") % plain
        if self.header and any(row.cells[len(self.header.row.cells) :]):
            return _("This row has more cells than there are headings. Check the name.")
        first = not self.header and row is self.body[0]
        if first and headings.stands_over_numbers(row, self.body[1:]):
            return _("This may be the headings, and not a student.")
        if (
            (row.filled == 1 and self.usual_width > 1)
            or (self.family_first and not commas)
            or (row.filled == 1 and row.number in self.set_apart)
            or (re.search(r"[\d/|=_&]| and ", name.full) and not is_pseudonym(name.full))
            or re.search(r"\b(19|20)\d\d\b", plain)
            or ((name.left_off or not self._is_full(row)) and is_title(plain))
            or len(name.full.split()) > 6
        ):
            return _("This row isn’t like a student’s. Untick it if it’s a title or a note.")
        return ""


def _header(grid: Grid, number: int | None) -> Header | None:
    if not number:
        return headings.find_header(grid) if number is None else None
    if row := next((row for row in grid if row.number == number), None):
        return headings.header_at(row)
    raise Invalid(_("Row %d is empty, so it can’t be the headings.") % number, "heading_row")


def _set_apart(body: Grid) -> set[int]:
    """A line or two at either end, with a gap between them and a longer run of names."""
    runs: list[list[int]] = []
    for row in body:
        if not runs or row.number > runs[-1][-1] + 1:
            runs.append([])
        runs[-1].append(row.number)
    longest = max(map(len, runs), default=0)
    return {n for run in runs[:1] + runs[-1:] if len(run) < min(3, longest) for n in run}


def _preferred(cell: str, full: str) -> str:
    """Schools put tags in this column too, and "-" or "None" where there is nothing to say."""
    if is_never_said(cell, full) or folded(cell) in ("none", "null", "same"):
        return ""
    try:
        name = read_name(cell)
    except Invalid:
        return ""
    # "Rae Diaz" for Robert Diaz: classmates are not shown a family name.
    words, later = name.full.split(), set(words_in(full)[1:])
    if is_pseudonym(name.full) or words_in(name.full)[-1:] != words_in(full)[-1:]:
        return name.full
    while len(words) > 1 and later.issuperset(words_in(words[-1])):
        words.pop()
    return " ".join(words)


def _warnings(source: Source, table: _Table) -> list[str]:
    found, columns = [], table.columns
    if len(source.sheets) > 1:
        warning = _("This workbook has %(count)d sheets. Only “%(sheet)s” is read.")
        found.append(warning % {"count": len(source.sheets), "sheet": source.sheet})
    if table.is_guess and "family" in columns and not table.is_corrected:
        found.append(
            _("There are no headings, so check that first and last names are the right way round.")
        )
    if "enabledUser" in table.headings and "role" not in columns and not source.has_roles:
        found.append(_("This doesn’t say who is a student. Choose the whole OneRoster zip."))
    read = {index for field, index in columns.items() if field in headings.NAME_FIELDS}
    for index, heading in enumerate(table.headings):
        again = heading and heading in (table.headings[each] for each in read)
        if index not in columns.values() and (
            again or (table.is_guess and headings.has_whole_names(table.body, index))
        ):
            found.append(_("Column %d may hold names too, and isn’t read.") % (index + 1))
    return found


def _merge_repeats(preview: Preview, keep: Collection[int]) -> None:
    """The same id and name is one student."""
    students: dict[tuple[str, str] | int, Listed] = {}
    for person in preview.students:
        key = (person.id, folded(person.name))
        apart = not person.id or (key in students and person.row in keep)
        first = students.setdefault(person.row if apart else key, person)
        if first is not person:
            first.sections += [s for s in person.sections if s not in first.sections]
            reason = _("The same student as row %d") % first.row
            preview.skipped.append(Skipped(person.row, person.name, reason, True, can_keep=True))
    preview.students = list(students.values())
    ids = Counter(person.id for person in preview.students if person.id)
    for person in preview.students:
        if ids[person.id] > 1:
            warning = _("%(name)s shares the id %(id)s with another row, so the id isn’t saved.")
            preview.warnings.append(warning % {"name": person.name, "id": person.id})
            person.id = ""


def by_section(students: list[Listed]) -> dict[str, list[Listed]]:
    """Everyone is in at least one, unless the list has no sections at all."""
    found = defaultdict(list)
    if any(person.sections for person in students):
        for person in students:
            for section in person.sections or [no_section()]:
                found[section].append(person)
    return dict(sorted(found.items()))


def _take_section(preview: Preview, corrections: Corrections) -> None:
    sections = by_section(preview.students)
    preview.sections = {section: len(listed) for section, listed in sections.items()}
    if not corrections.section:
        return
    if corrections.section not in sections:
        preview.warnings.append(_("Nobody is in the section “%s”.") % corrections.section[:100])
    wanted = {person.row for person in sections.get(corrections.section, [])}
    wanted.update(corrections.keep)
    for person in preview.students:
        if person.row not in wanted:
            reason = _("In another section") if person.sections else no_section()
            preview.skipped.append(Skipped(person.row, person.name, reason, can_keep=True))
    preview.students = [person for person in preview.students if person.row in wanted]


def _mark_namesakes(preview: Preview) -> None:
    names = defaultdict(list)
    for person in preview.students:
        names[folded(person.name)].append(person.name)
    warning = _("%(count)d students are called %(name)s. They are kept as different people.")
    preview.warnings += [
        warning % {"count": len(same), "name": same[0]} for same in names.values() if len(same) > 1
    ]
