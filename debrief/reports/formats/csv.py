"""Every sheet in one table. The first column says which a row belongs to."""

import csv
import io
from collections.abc import Iterable, Sequence
from types import SimpleNamespace

from debrief.reports.document import Cell, Document

ENCODING = "utf-8-sig"  # Excel needs the byte-order mark for accents


def render_csv(document: Document) -> bytes:
    rows = [{"part": sheet.name} | row for sheet in document.sheets for row in sheet.rows]
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(column for row in rows for column in row)))
    writer.writeheader()
    writer.writerows({column: inert(value) for column, value in row.items()} for row in rows)
    return out.getvalue().encode(ENCODING)


def csv_lines(rows: Iterable[Sequence[Cell]]) -> list[str]:
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append)).writerows(rows)
    return lines


def inert(value: Cell) -> Cell:
    """Stops a spreadsheet from running someone's words as a formula."""
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value
