"""Each sheet of a workbook. All three are read sparsely, so a stray far-off cell costs nothing."""

import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from people.rosters.grid import COLUMNS, ROW_LIMIT

Rows = Iterator[tuple[int, Sequence[object]]]
Sheets = dict[str, Callable[[], Rows]]  # by name, and read only when called

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


def xlsx(content: bytes) -> Sheets:
    import openpyxl  # here, because it is slow to load and seldom needed

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return {sheet.title: partial(_xlsx_rows, sheet) for sheet in book.worksheets}


def _xlsx_rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()
    return (row for row in enumerate(sheet.iter_rows(values_only=True), start=1) if row[1])


def xls(content: bytes) -> Sheets:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, ragged_rows=True, on_demand=True, logfile=io.StringIO()
    )

    def rows(name: str) -> Rows:
        sheet = book.sheet_by_name(name)
        return ((index + 1, sheet.row_values(index)) for index in range(sheet.nrows))

    return {name: partial(rows, name) for name in book.sheet_names()}


def ods(archive: ZipFile) -> Sheets:
    tables = ElementTree.fromstring(archive.read("content.xml")).iter(f"{_TABLE}table")
    return {
        table.get(f"{_TABLE}name") or str(number): partial(_ods_rows, table)
        for number, table in enumerate(tables, start=1)
    }


def _ods_rows(table: ElementTree.Element) -> Rows:
    number = 1
    for row in table.iter(f"{_TABLE}table-row"):
        cells: list[str] = []
        for cell in row[:COLUMNS]:
            text = " ".join("".join(line.itertext()) for line in cell.findall(f"{_TEXT}p"))
            cells += [text] * min(int(cell.get(f"{_TABLE}number-columns-repeated", 1)), COLUMNS)
        copies = int(row.get(f"{_TABLE}number-rows-repeated", 1))
        if any(cells):
            yield from ((number + copy, cells) for copy in range(min(copies, 2 * ROW_LIMIT)))
        number += copies
