"""Works out what kind of file a roster is, and reads it."""

import io
import zipfile
from datetime import date
from itertools import islice

from django.utils.translation import gettext as _

from people.refusals import Invalid
from people.rosters import spreadsheets
from people.rosters.columns import find_header
from people.rosters.delimited import read_lines, read_table
from people.rosters.grid import (
    PREAMBLE,
    ROW_LIMIT,
    SIZE_LIMIT,
    UNPACKED_LIMIT,
    Grid,
    Source,
    grid_of,
)
from people.rosters.oneroster import join_oneroster

# A OneRoster zip has a row per student, class and term.
ENROLMENT_LIMIT = 20 * ROW_LIMIT
# Tags and lines in an archive. Empty ones pack into nothing, yet take time and memory to read.
PIECE_LIMIT = 1_500_000
SHEET_LIMIT = 100
# Given every code page to choose from, a short list's José comes back as Josť.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_file(content: bytes, sheet: str, today: date) -> Source:
    _check_size(len(content))
    if content.startswith(b"%PDF"):
        raise _not_a_roster()
    if not content.startswith((b"PK\x03\x04", _OLD_OFFICE)):
        return read_text(_decoded(content))
    try:
        if content.startswith(_OLD_OFFICE):
            return _one_sheet(spreadsheets.xls(content), sheet)
        return _unzipped(content, sheet, today)
    except Invalid:
        raise
    except Exception as error:  # each library has its own ways of failing on a damaged file
        message = _("That file is damaged or has a password. Save it again as CSV or XLSX.")
        raise Invalid(message) from error


def read_text(text: str) -> Source:
    _check_size(len(text))
    return Source(read_lines(text.lstrip("\ufeff")))


def _check_size(size: int) -> None:
    if size > SIZE_LIMIT:
        raise Invalid(_("That is over 5 MB. Export just the names, one class at a time."))


def _decoded(content: bytes) -> str:
    import chardet  # here, because it is large and seldom needed

    try:
        return content.decode(str(chardet.detect(content, include_encodings=ENCODINGS)["encoding"]))
    except (LookupError, UnicodeError) as error:
        raise _not_a_roster() from error


def _not_a_roster() -> Invalid:
    return Invalid(
        _(
            "Aside reads CSV, TSV, XLSX, XLS, ODS and OneRoster zips. "
            "Save it as XLSX or CSV UTF-8, or paste the names instead."
        )
    )


def _unzipped(content: bytes, sheet: str, today: date) -> Source:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > UNPACKED_LIMIT:
        raise Invalid(_("That unpacks to over 40 MB. Export just the names, one class at a time."))
    parts = (archive.read(member) for member in archive.infolist())
    if sum(part.count(mark) for part in parts for mark in (b"<", b"\n", b"\r")) > PIECE_LIMIT:
        raise Invalid(_("That has too many cells. Export just the names, one class at a time."))
    members = {name.rpartition("/")[2].lower(): name for name in archive.namelist()}
    if "workbook.xml" in members:
        return _one_sheet(spreadsheets.xlsx(content), sheet)
    if "content.xml" in members:
        return _one_sheet(spreadsheets.ods(archive), sheet)
    if "users.csv" not in members:
        raise _not_a_roster()

    def part(name: str, limit: int) -> Grid:
        lines = _decoded(archive.read(members[name])).splitlines(True) if name in members else []
        return read_table(lines, max(",;\t", key="".join(lines[:1]).count), limit)

    return join_oneroster(
        users=part("users.csv", ROW_LIMIT),
        roles=part("roles.csv", ENROLMENT_LIMIT),
        enrolments=part("enrollments.csv", ENROLMENT_LIMIT),
        classes=part("classes.csv", ROW_LIMIT),
        today=today,
    )


def _one_sheet(sheets: spreadsheets.Sheets, wanted: str) -> Source:
    """By default the first with headings, since a workbook may begin with a page of notes."""
    if len(sheets) > SHEET_LIMIT:
        raise Invalid(_("That has more than %d sheets. Export one class at a time.") % SHEET_LIMIT)
    tops = {
        name: top
        for name, rows in sheets.items()
        if (top := grid_of(islice((row for row in rows() if any(row[1])), 2 * PREAMBLE)))
    }
    if not tops:
        return Source([])
    if wanted not in tops:
        wanted = next((name for name, top in tops.items() if find_header(top)), next(iter(tops)))
    return Source(grid_of(sheets[wanted]()), sheets=tuple(tops), sheet=wanted)
