"""Each sheet of a workbook. All three are read sparsely, so a stray far-off cell costs nothing."""

import io
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from people.rosters.grid import COLUMNS, ROW_LIMIT, Grid, grid_of

Sheets = Iterator[Grid]

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


def xlsx(content: bytes) -> Sheets:
    import openpyxl  # here, because it is slow to load and seldom needed

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in book.worksheets:
        sheet.reset_dimensions()
        rows = enumerate(sheet.iter_rows(values_only=True), start=1)
        yield grid_of((number, row) for number, row in rows if row)


def xls(content: bytes) -> Sheets:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, ragged_rows=True, on_demand=True, logfile=io.StringIO()
    )
    for sheet in book:
        yield grid_of((index + 1, sheet.row_values(index)) for index in range(sheet.nrows))


def ods(archive: ZipFile) -> Sheets:
    for table in ElementTree.fromstring(archive.read("content.xml")).iter(f"{_TABLE}table"):
        yield grid_of(_ods_rows(table))


def _ods_rows(table: ElementTree.Element) -> Iterator[tuple[int, list[str]]]:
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
