"""Works out what kind of file a roster is, and reads it."""

import csv
import io
import re
import zipfile
from collections import Counter
from itertools import islice

from django.utils.translation import gettext as _

from people.names import split_names
from people.refusals import Invalid
from people.rosters import spreadsheets
from people.rosters.columns import find_header
from people.rosters.grid import PREAMBLE, ROW_LIMIT, SIZE_LIMIT, UNPACKED_LIMIT, Grid, grid_of
from people.rosters.oneroster import join_oneroster

# A OneRoster zip has a row per student, class and term.
ENROLMENT_LIMIT = 20 * ROW_LIMIT
# Tags and lines in an archive. Empty ones pack into nothing, yet take time and memory to read.
PIECE_LIMIT = 1_500_000
# Given every code page to choose from, a short list's José comes back as Josť.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_file(content: bytes) -> Grid:
    _check_size(len(content))
    if not content.startswith((b"PK\x03\x04", _OLD_OFFICE)):
        return read_text(_decoded(content))
    try:
        old = content.startswith(_OLD_OFFICE)
        return _first_list(spreadsheets.xls(content)) if old else _unzipped(content)
    except Invalid:
        raise
    except Exception as error:  # each library has its own ways of failing on a damaged file
        message = _("That file is damaged or has a password. Save it again as CSV or XLSX.")
        raise Invalid(message) from error


def read_text(text: str) -> Grid:
    _check_size(len(text))
    lines = text.lstrip("\ufeff").splitlines(keepends=True)
    separator = _separator(lines)
    if separator is None:
        return grid_of((n, [name]) for n, name in enumerate(split_names("".join(lines)), start=1))
    return _delimited(lines, separator)


def _check_size(size: int) -> None:
    if size > SIZE_LIMIT:
        raise Invalid(_("That is over 5 MB. Export just the names, one class at a time."))


def _decoded(content: bytes) -> str:
    import chardet  # here, because it is large and seldom needed

    encoding = chardet.detect(content, include_encodings=ENCODINGS)["encoding"]
    if encoding is None or content.startswith(b"%PDF"):
        raise _not_a_roster()
    try:
        return content.decode(encoding)
    except UnicodeError as error:
        raise Invalid(_("Some letters in that file can’t be read. Save it as UTF-8.")) from error


def _not_a_roster() -> Invalid:
    return Invalid(
        _("Aside reads CSV, TSV, XLSX, XLS, ODS and OneRoster zips. Or paste the names instead.")
    )


def _delimited(lines: list[str], separator: str, limit: int = ROW_LIMIT) -> Grid:
    try:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")
        return grid_of((row for row in enumerate(rows, start=1) if any(row[1])), limit)
    except csv.Error as error:
        message = _("That list has a quotation mark that is never closed, or an endless line.")
        raise Invalid(message) from error


def _separator(lines: list[str]) -> str | None:
    """The one that gives a header, or else even columns. None for a plain list of names."""
    sample = list(islice(filter(str.strip, lines), 2 * PREAMBLE))
    grids = {separator: _delimited(sample, separator) for separator in "\t;,|"}
    headers = {separator: find_header(grid) for separator, grid in grids.items()}
    named = {
        separator: (len(header.columns), len(header.row.cells))
        for separator, header in headers.items()
        if header
    }
    if named:
        # With one column a tab wins, which leaves "Lee, Sam" whole.
        return max(named, key=named.__getitem__)
    for separator, grid in grids.items():
        widths = Counter(len(row.cells) for row in grid)
        width, rows = widths.most_common(1)[0] if widths else (0, 0)
        # A person puts a space after a comma, in "Lee, Sam" or "Ana, Ben"; a program does not.
        typed = separator in ",;" and all(
            not re.search(rf"{separator}[^\s{separator}]|, ?\d", line) for line in sample
        )
        if (
            width > 1
            and rows * 2 > len(grid)
            and not typed
            and (len(grid) > 1 or separator == "\t")
        ):
            return separator
    return None


def _unzipped(content: bytes) -> Grid:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > UNPACKED_LIMIT:
        raise Invalid(_("That unpacks to over 40 MB. Export just the names, one class at a time."))
    parts = (archive.read(member) for member in archive.infolist())
    if sum(part.count(mark) for part in parts for mark in (b"<", b"\n", b"\r")) > PIECE_LIMIT:
        raise Invalid(_("That has too many cells. Export just the names, one class at a time."))
    members = {name.rpartition("/")[2].lower(): name for name in archive.namelist()}
    if "workbook.xml" in members:
        return _first_list(spreadsheets.xlsx(content))
    if "content.xml" in members:
        return _first_list(spreadsheets.ods(archive))
    if "users.csv" not in members:
        raise _not_a_roster()

    def part(name: str, limit: int) -> Grid:
        lines = _decoded(archive.read(members[name])).splitlines(True) if name in members else []
        return _delimited(lines, max(",;\t", key="".join(lines[:1]).count), limit)

    return join_oneroster(
        part("users.csv", ROW_LIMIT),
        part("enrollments.csv", ENROLMENT_LIMIT),
        part("classes.csv", ROW_LIMIT),
    )


def _first_list(sheets: spreadsheets.Sheets) -> Grid:
    """The first sheet with a header, since a workbook may begin with a page of notes."""
    first: Grid = []
    for grid in islice(sheets, 10):
        if find_header(grid):
            return grid
        first = first or grid
    return first
