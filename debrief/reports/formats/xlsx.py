import io
from collections.abc import Iterator
from datetime import datetime, time
from itertools import zip_longest

from debrief.reports.document import Cell, Document, Sheet

NARROWEST, WIDEST = 8, 60
LINE_HEIGHT = 15
# Excel's own limits. XlsxWriter cuts what is over them, or writes it anyway, without a word.
TALLEST, MOST_ROWS, LONGEST_NAME = 409, 1_048_576, 31
LONGEST_CELL, MOST_LINE_FEEDS = 32_767, 253


def render_xlsx(document: Document) -> bytes:
    import xlsxwriter  # here, so that a server that exports nothing never loads it

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        created = datetime.combine(document.day, time())
        book.set_properties(
            {"title": document.title, "author": document.author, "created": created}
        )
        heading = book.add_format({"bold": True, "bg_color": "#F8F2E9", "bottom": 1})
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        number = book.add_format({"valign": "top", "align": "left"})
        for sheet in (part for whole in document.sheets for part in _within_limits(whole)):
            page = book.add_worksheet(sheet.name.capitalize())
            columns = list(dict.fromkeys(column for row in sheet.rows for column in row))
            for x, column in enumerate(columns):
                cells = [row.get(column) for row in sheet.rows]
                longest = max(len(str(cell or "")) for cell in (column, *cells))
                page.set_column(x, x, min(max(longest + 3, NARROWEST), WIDEST))
                page.write_string(0, x, column, heading)
                for y, cell in enumerate(cells, start=1):
                    # Never `write`, which would guess at formulas and links.
                    if isinstance(cell, int | float):
                        page.write_number(y, x, cell, number)
                    elif cell:
                        page.write_string(y, x, cell, text)
            for y, row in enumerate(sheet.rows, start=1):  # not every program fits them itself
                page.set_row(y, min(LINE_HEIGHT * max(map(_lines, row.values())), TALLEST))
            page.freeze_panes(1, 0)
            page.set_landscape()
            page.fit_to_pages(1, 0)
            page.set_footer("&L" + document.footer.replace("&", "&&"))
            if columns:
                page.autofilter(0, 0, len(sheet.rows), len(columns) - 1)
    return out.getvalue()


def _within_limits(sheet: Sheet) -> Iterator[Sheet]:
    """Text that is too long goes on in the cell below, and too many rows on another sheet."""
    rows = [
        dict(zip(row, pieces, strict=True))
        for row in sheet.rows
        for pieces in zip_longest(*map(_pieces, row.values()))
    ]
    each = MOST_ROWS - 1  # below the headings
    for number, start in enumerate(range(0, len(rows) or 1, each), start=1):
        ending = f" {number}" if number > 1 else ""
        yield Sheet(sheet.name[: LONGEST_NAME - len(ending)] + ending, rows[start : start + each])


def _pieces(cell: Cell) -> list[Cell]:
    if not isinstance(cell, str) or len(cell) <= MOST_LINE_FEEDS:
        return [cell]
    pieces: list[Cell] = []
    while cell:
        # Excel counts in UTF-16, where an emoji is two.
        piece = cell.encode("utf-16-le")[: LONGEST_CELL * 2].decode("utf-16-le", "ignore")
        piece = "\n".join(piece.split("\n")[: MOST_LINE_FEEDS + 1])
        pieces.append(piece)
        cell = cell[len(piece) :]
    return pieces


def _lines(cell: Cell) -> int:
    return sum(len(line) // (WIDEST - 6) + 1 for line in str(cell).split("\n"))
