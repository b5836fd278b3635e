import io
from datetime import date

import openpyxl
import pytest

from debrief.reports.document import Document, Sheet
from debrief.reports.formats import xlsx


def read_back(*sheets):
    document = Document("Kind", "Title", "", "Author", date(2030, 1, 1), "R&D", [], [*sheets], None)
    return openpyxl.load_workbook(io.BytesIO(xlsx.render_xlsx(document)))


@pytest.mark.parametrize(
    "text",
    ["word " * 400, "x" * 32_767, "x" * 70_000, "🙂" * 20_000, "a\n" * 600 + "b"],
    ids=["tall", "at the limit", "long", "long in UTF-16", "many lines"],
)
def test_long_text_is_whole_and_within_excels_limits(text):
    page = read_back(Sheet("answers", [{"n": 1, "text": text}, {"n": 2, "text": "Next"}])).active
    _headings, *rows, last = page.values
    assert ("".join(piece for _n, piece in rows), last) == (text, (2, "Next"))
    assert [n for n, _piece in rows] == [1] + [None] * (len(rows) - 1)
    for _n, piece in rows:
        assert len(piece.encode("utf-16-le")) <= 2 * 32_767
        assert piece.count("\n") <= 253
    assert 400 < max(row.height or 0 for row in page.row_dimensions.values()) <= 409


def test_rows_past_the_last_go_on_another_sheet(monkeypatch):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    book = read_back(Sheet("m" * 40, [{"n": n} for n in range(3)]), Sheet("empty", []))
    assert [list(page.values) for page in book] == [[("n",), (0,), (1,)], [("n",), (2,)], []]
    assert [len(name) for name in book.sheetnames] == [31, 31, 5]
