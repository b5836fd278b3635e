"""Rows from text: a table with any usual separator, or a plain list of names."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

from people.names import split_names
from people.refusals import Invalid
from people.rosters.columns import find_header
from people.rosters.grid import PREAMBLE, ROW_LIMIT, Grid, grid_of, too_many_rows
from people.rosters.titles import why_not_a_student


def read_lines(text: str) -> Grid:
    lines = text.splitlines(keepends=True)
    if separator := _separator(lines):
        return read_table(lines, separator)
    # Before splitting, which is slow. A name may well have a comma or two of its own.
    if sum(map(text.count, ",;")) + sum(1 for _line in filter(str.strip, lines)) > 4 * ROW_LIMIT:
        raise too_many_rows()
    return grid_of((number, [name]) for number, name in split_names(text))


def read_table(lines: list[str], separator: str, limit: int = ROW_LIMIT) -> Grid:
    rows = enumerate(_records(lines, separator), start=1)
    try:
        return grid_of((row for row in rows if any(row[1])), limit)
    except csv.Error as error:
        raise Invalid(_("That has a line that is far too long for a class list.")) from error


def _records(lines: list[str], separator: str) -> Iterator[list[str]]:
    """A stray quotation mark spoils only its own line, and never swallows those after it."""
    spaced, done = separator != "\t", 0
    while done < len(lines):
        start, rest = done, map(lines.__getitem__, range(done, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=spaced, strict=True)
        try:
            for cells in reader:
                done = start + reader.line_num
                yield cells
        except csv.Error:
            line = lines[done].replace('"', "") if lines[done].count('"') % 2 else lines[done]
            done += 1
            yield next(csv.reader([line], delimiter=separator, skipinitialspace=spaced))


def _separator(lines: list[str]) -> str | None:
    """The one that gives headings, or else even columns. None for a plain list of names."""
    sample = list(islice(filter(str.strip, lines), 2 * PREAMBLE))
    grids = {separator: read_table(sample, separator) for separator in "\t;,|"}
    named = {
        separator: (len(header.columns), len(header.row.cells))
        for separator, grid in grids.items()
        if (header := find_header(grid))
    }
    if tables := [separator for separator, (_known, width) in named.items() if width > 1]:
        return max(tables, key=named.__getitem__)
    for separator, grid in grids.items():
        rows = [row for row in grid if row.filled > 1 or not why_not_a_student(row.first)]
        wide = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if wide.total() * 2 <= len(rows) or (len(grid) == 1 and separator != "\t"):
            continue
        # A person puts a space after a comma, in "Lee, Sam" or "Ana, Ben"; a program does not.
        joined = re.compile(rf"[{separator}][^\s{separator}]|, ?\d")
        split = sum(row.filled > 1 for row in rows)
        typed = sum(bool(joined.search(line)) for line in sample) * 2 < split
        # Under the one heading "Name", "Lee,Sam" is one cell.
        one_cell = separator == "," and "," in named and max(wide) == 2
        if separator not in ",;" or not (typed or one_cell):
            return separator
    return None
