import io
import json
import re
import unicodedata

import pytest
from pypdf import PdfReader

from debrief import leading
from debrief.answering import save_answer
from debrief.frameworks import authoring
from debrief.reports.building import build_report
from debrief.reports.formats.pdf import render_pdf
from debrief.reports.session import report_for, session_document
from people import groups
from sessions_app import clock, stages
from sessions_app.content.authoring import portable
from tests.cast import Class, Lesson
from tests.files import FORMATS, csv_rows, pdf_pages, sheet_rows, text_of, workbook

AWKWARD = {"Ana": "=) fun", "Ben": "- I felt\x0bcalm", "Cy": 'a < b & c #panic("x") *Zoë*'}


@pytest.fixture
def finished(wait, lesson, reach, answer):
    lesson.play_scene()
    wait(600)
    clock.pause(lesson.teacher, lesson.id)
    wait(300)
    prompt = reach(lesson, "text")
    for name, text in AWKWARD.items():
        answer(lesson, prompt, name, text)
    wait(180)
    stages.end_session(lesson.teacher, lesson.id)
    return lesson


def test_the_report_counts_what_really_happened(finished):
    report = build_report(finished.teacher, finished.id)
    assert [(figure.value, figure.note) for figure in report.figures] == [
        ("10 min", "of 30 planned"),
        ("3 min", "of 30 planned"),
        ("4", "of 4 listed"),
        ("1", ""),
        ("3", ""),
        ("1", ""),
    ]
    assert [(person.name, person.moves, person.answers) for person in report.people] == [
        ("Ana", 2, 1),
        ("Ben", 1, 1),
        ("Cy", 2, 1),
        ("Dee", 0, 0),
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_typed_text_stays_text_and_fiction_is_labelled(finished, exported, format):
    text = text_of(format, exported(finished, format))
    expected = ("=) fun", "- I felt calm", AWKWARD["Cy"], "Pushed away by Romeo", "fiction")
    assert [each for each in expected if each not in text] == []
    assert "Ana Sample" not in text


def test_no_cell_is_a_formula_and_ids_stay_text(finished, exported):
    ana = finished.participant("Ana").student
    ana.external_id, ana.section = "013228559", "11-12"
    ana.save()
    book, raw = exported(finished, "xlsx"), exported(finished, "csv")
    assert {cell.data_type for sheet in workbook(book) for row in sheet for cell in row} == {
        "s",
        "n",
    }
    person = sheet_rows(book, "People")[0]
    assert (person["student_id"], person["section"]) == ("013228559", "11-12")
    assert raw.startswith(b"\xef\xbb\xbf")
    answers = [row["text"] for row in csv_rows(raw) if row["part"] == "debrief"]
    assert answers == ["'=) fun", "'- I felt\ncalm", AWKWARD["Cy"]]


def test_a_cleared_rating_is_a_blank_and_not_a_zero_in_every_format(
    teacher, reach, answer, exported, browser_of
):
    lesson = Lesson(teacher)
    authoring.choose(teacher, lesson.id, framework="gibbs")
    rating = reach(lesson.open().start(), "rating")
    for name, values in (("Ana", ["5"]), ("Ben", ["4"]), ("Cy", ["1"]), ("Cy", [])):
        answer(lesson, rating, name, *values)
    read = [text_of(format, exported(lesson, format)) for format in ("pdf", "docx")]
    for text in (*read, browser_of(lesson.teacher).get(f"/sessions/{lesson.id}/report/").text):
        assert "Mean 4.5, n = 2" in text
        assert "Ana: 5 · Ben: 4 · Cy: (blank)" in text

    book = exported(lesson, "xlsx")
    in_book = sheet_rows(book, "Debrief") + sheet_rows(book, "Tallies")
    for rows in (in_book, csv_rows(exported(lesson, "csv"))):
        numbers = {
            row.get("name") or row["label"]: str(row["number"] or "")
            for row in rows
            if "How well did" in row["prompt"]
        }
        assert [numbers[key] for key in ("Ana", "Ben", "Cy", "mean", "n")] == [
            "5",
            "4",
            "",
            "4.5",
            "2",
        ]

    prompt = json.loads(exported(lesson, "json"))["phases"][-1]["prompts"][0]
    assert (prompt["mean"], prompt["count"], prompt["answers"][2]["values"]) == (4.5, 2, [])


def test_rewording_a_framework_leaves_an_old_report_alone(teacher, reach):
    own = authoring.copy_framework(teacher, "plus-delta")
    lesson = Lesson(teacher)
    authoring.choose(teacher, lesson.id, framework=own.id)
    reach(lesson.open().start().play_scene(), "try")
    stages.end_session(teacher, lesson.id)
    before = build_report(teacher, lesson.id)
    assert before.framework == "Plus/delta (my copy)"
    reworded = json.loads(json.dumps(portable(own)).replace("What", "Which"))
    authoring.edit_framework(teacher, own.id, reworded)
    assert build_report(teacher, lesson.id) == before
    authoring.delete_framework(teacher, own.id)
    assert build_report(teacher, lesson.id) == before


def test_the_pdf_is_tagged_and_has_a_glyph_for_every_script(teacher, reach, answer):
    names = ["Nguyễn", "Дмитрий", "محمد", "अनन्या", "สมชาย", "李娜", "Zoë🙂"]
    lesson = Lesson(teacher, names="\n".join(["Ana", "Ben", "Cy", *names])).open().at_one_table()
    answer(lesson, reach(lesson.start(), "text"), "Ana", "سلام عليكم")
    # PDF/UA refuses to print a character that no font has.
    pdf = render_pdf(session_document(report_for(teacher, lesson.id)), pdf_standards="ua-1")
    reader = PdfReader(io.BytesIO(pdf))
    assert "/StructTreeRoot" in reader.trailer["/Root"]
    text = unicodedata.normalize("NFKC", "".join(pdf_pages(pdf)))
    assert [name for name in ("Nguyễn", "Дмитрий", "محمد", "李娜", "🙂") if name not in text] == []


@pytest.mark.parametrize("format", FORMATS)
def test_removing_names_reaches_into_free_text(teacher, reach, answer, exported, format):
    lesson = Lesson(teacher, names="Robert (Ana) Díaz\nBen Okafor\nCy Lee").open().start()
    lesson.move("gm", "scene", text="ben drops a tray.")
    lesson.move("Ana", "open", text="Tell Mrs Okafor.")
    answer(lesson, reach(lesson, "text"), "Cy", "ROBERT Diaz’s idea was best.")
    assert "Okafor" in text_of(format, exported(lesson, format))
    text = text_of(format, exported(lesson, format, named=False))
    assert not re.search(r"\b(robert|ana|d[ií]az|ben|okafor|cy|lee|anonymous)\b", text, re.I)
    assert "[name]’s idea was best." in text
    assert "Student 3" in text


def test_the_summary_and_each_take_home_sheet_keep_to_one_page(teacher, exported):
    room, long = (
        Class(teacher, size=12).open().start(),
        "Student5 said that we worry too much. " * 25,
    )
    for table in room.tables():
        voices = [seat for seat in table.seats if table.players(seat)]
        room.say(table, "gm", "scene", text=long)
        for number, seat in enumerate(voices * 2):
            room.say(table, seat, "build" if number else "open", text=long)
        room.say(table, "gm", "consequences", text=long)
    for phase in room.debrief().phases:
        leading.go_to_phase(teacher, room.id, phase.position)
        for prompt in phase.prompts:
            for name, player in room.players.items():
                if prompt.kind in ("text", "try", "retake"):
                    save_answer(player, room.id, prompt.id, [f"{name}: {long}"])
    summary, debrief, *_rest = pdf_pages(exported(room, "pdf"))
    assert "Next steps" in summary
    assert debrief.startswith("The debrief")
    sheets = pdf_pages(exported(room, "pdf", kind="take_home"))
    assert len(sheets) == 12
    assert "[name] said" in sheets[0]
    assert set(re.findall(r"Student\d+", sheets[0])) == {"Student0"}


def test_an_old_name_is_removed_and_everyday_words_are_not(teacher, reach, answer):
    lesson = Lesson(teacher, names="Robert (Ana) Diaz\nBen\nCy\nWill Page\nLan Do").open().start()
    answer(lesson, reach(lesson, "text"), "Cy", "Ana and Will say they will do it.")
    ana = lesson.participant("Ana").student_id
    groups.rename_student(teacher, lesson.group.pk, ana, name="Robert Diaz", preferred_name="Rae")
    report = str(report_for(teacher, lesson.id, named=False))
    assert "[name] and [name?] say they will do it." in report
