"""An answer stays with its writer's name, whichever way either is written."""

import io
import re
from datetime import date

import docx
from hypothesis import given
from hypothesis import strategies as st

from debrief.moments.shapes import Quote
from debrief.reports.document import Document, Grid, Quotes, Text
from debrief.reports.formats import RENDERERS, direction
from tests.files import pdf_pages

SAD, LAYLA, CALM, NOA = "حزين", "ليلى", "هادئ", "נועה"
ANSWERS = f"Ben: {SAD} · {LAYLA}: {CALM} · {NOA}: proud"
MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def document(*blocks):
    return Document("Report", "A title", "", "Sample", date(2027, 1, 4), "", [*blocks], [], None)


def test_in_the_pdf_each_name_is_followed_by_its_own_answer():
    (page,) = pdf_pages(RENDERERS["pdf"](document(Text(ANSWERS))))
    assert not MARKS.search(page)
    # A line is drawn from the left. Joined letters are read back in any order.
    letters = [sorted(word) for word in re.findall(r"\w+", page)]
    wanted = [sorted(word) for word in ("Ben", SAD, LAYLA, CALM, NOA, "proud")]
    assert [word for word in letters if word in wanted] == wanted


def test_word_is_told_which_way_each_run_and_paragraph_goes():
    said = f"أحب Minecraft {CALM}!"
    quoted = Quotes([Quote("thought", LAYLA, SAD, number=1)])
    made = RENDERERS["docx"](document(Text(ANSWERS), Text(said), Grid([(LAYLA, "Yes")]), quoted))
    file = docx.Document(io.BytesIO(made))
    listed, own, quote = file.paragraphs[3:6]
    name, answer = (cell.paragraphs[0] for cell in file.tables[0].rows[0].cells)

    def leftwards(paragraph):
        return bool(paragraph._p.xpath("w:pPr/w:bidi")), [
            r.text for r in paragraph.runs if r.font.rtl
        ]

    assert leftwards(listed) == (False, [SAD, LAYLA, CALM, NOA])
    assert f"{SAD}\u200e · {LAYLA}\u200e: " in listed.text
    assert leftwards(own) == (True, ["أحب ", f" {CALM}!"])
    assert (leftwards(name), leftwards(answer)) == ((True, [LAYLA]), (False, []))
    assert name.runs[0].font.cs_bold
    assert f"{LAYLA}\u200e  {SAD}\u200e" in quote.text


def test_a_sentence_goes_by_most_of_its_words_and_not_by_its_first():
    assert direction.marked(f"{LAYLA} took part.") == f"\u200e\u2067{LAYLA}\u2069 took part."
    assert direction.marked(f"OK {SAD} {CALM}") == f"\u200fOK {SAD} {CALM}"
    assert direction.marked("Ana: sad · Ben: calm") == "Ana: sad · Ben: calm"


PIECES = [SAD, NOA, "Ben", "12", " ", " · ", ": ", "!", "\n", "\u202e", "\u2069", "😀"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_word_is_changed_and_nothing_reaches_past_its_own_item(text):
    marked, runs = direction.marked(text), direction.stretches(text)
    assert MARKS.sub("", marked) == MARKS.sub("", "".join(run.text for run in runs))
    assert MARKS.sub("", marked) == MARKS.sub("", text)
    assert "\u202e" not in marked
    for item in marked.split(" · "):
        assert item.count("\u2067") == item.count("\u2069")
    for run in runs:
        assert not re.search("[a-z]| · " if run.leftwards else f"{SAD}|{NOA}", run.text)
