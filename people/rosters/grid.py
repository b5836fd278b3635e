"""A roster as numbered rows of text, whatever it came from."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from people.refusals import Invalid
from people.text import printable

SIZE_LIMIT = 5 * 1024 * 1024
UNPACKED_LIMIT = 40 * 1024 * 1024
ROW_LIMIT = 5_000
# Names are never further along than this, though a gradebook's marks may be.
COLUMNS = 60
CELL_LIMIT = 300
# Room for titles and a header above the students.
PREAMBLE = 20


class Row(NamedTuple):
    number: int
    cells: list[str]
    # What other files of the same export say about it.
    sections: tuple[str, ...] = ()
    not_a_student: str = ""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def first(self) -> str:
        return next(filter(None, self.cells))

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


Grid = list[Row]


class Source(NamedTuple):
    grid: Grid
    sheets: tuple[str, ...] = ()  # those with anything in them
    sheet: str = ""
    warnings: tuple[str, ...] = ()
    has_roles: bool = False  # in another file of the same export


def grid_of(rows: Iterable[tuple[int, Iterable[object]]], limit: int = ROW_LIMIT) -> Grid:
    grid: Grid = []
    for number, values in rows:
        cells = [_text(value) for value, _column in zip(values, range(COLUMNS), strict=False)]
        if any(cells):
            grid.append(Row(number, cells))
        if len(grid) > limit + PREAMBLE:
            raise too_many_rows(limit)
    return grid


def too_many_rows(limit: int = ROW_LIMIT) -> Invalid:
    return Invalid(_("That has more than %s rows. Export one class at a time.") % f"{limit:,}")


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # a spreadsheet hands back the id 1234 as 1234.0
    if value is None or value == "":
        return ""
    text = " ".join(re.sub("[\u200b\u2060]", "", printable(str(value)[:CELL_LIMIT])).split())
    return unicodedata.normalize("NFC", text).replace("’", "'")
