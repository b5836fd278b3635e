import io
from datetime import datetime, time

from debrief.reports.document import Cell, Document

NARROWEST, WIDEST = 8, 60
LINE_HEIGHT = 15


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
        for sheet in document.sheets:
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
                page.set_row(y, LINE_HEIGHT * max(map(_lines, row.values())))
            page.freeze_panes(1, 0)
            page.set_landscape()
            page.fit_to_pages(1, 0)
            page.set_footer(f"&L{document.footer}")
            if columns:
                page.autofilter(0, 0, len(sheet.rows), len(columns) - 1)
    return out.getvalue()


def _lines(cell: Cell) -> int:
    return sum(len(line) // (WIDEST - 6) + 1 for line in str(cell).split("\n"))
