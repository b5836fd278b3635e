import csv
import io
from pathlib import Path

import pytest
from pypdf import PdfReader

from debrief import exporting
from debrief.answering import save_answer
from debrief.leading import go_to_phase
from debrief.models import Export
from debrief.reports.building import build_report
from people.refusals import Refused
from sessions_app import clock, stages

AWKWARD = {"Ana": "=) fun", "Ben": "- I felt\x0bcalm", "Cy": 'a < b & c #panic("x") *Zoë*'}


@pytest.fixture
def finished(wait, lesson):
    lesson.play_scene()
    wait(600)
    clock.pause(lesson.teacher, lesson.id)
    wait(300)
    feel = lesson.debrief().phases[1].prompts[0].id
    go_to_phase(lesson.teacher, lesson.id, 1)
    for name, text in AWKWARD.items():
        save_answer(lesson.players[name], lesson.id, feel, text)
    wait(180)
    stages.end_session(lesson.teacher, lesson.id)
    return lesson


def content(lesson, format):
    export = exporting.request_export(lesson.teacher, lesson.id, format)
    exporting.make_export(export.pk)
    return exporting.finished_export(lesson.teacher, export.pk).as_download().content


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


def test_the_pdf_prints_typed_text_as_text_and_labels_the_fiction(finished):
    pages = PdfReader(io.BytesIO(content(finished, "pdf"))).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    for expected in (AWKWARD["Cy"], "Pretend it is not mine.", "Pushed away by Romeo", "fiction"):
        assert expected in text
    assert "Ana Sample" not in text


def test_the_csv_has_no_formulas_and_keeps_accents(finished):
    raw = content(finished, "csv")
    assert raw.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(raw.decode("utf-8-sig"))))
    answers = [row["text"] for row in rows if row["part"] == "debrief"]
    assert answers == ["'=) fun", "'- I felt\ncalm", AWKWARD["Cy"]]
    struck = next(row for row in rows if row["text"] == "Pretend it is not mine.")
    assert (struck["fate"], struck["text_is"]) == ("Pushed away by Romeo", "fiction, in role")


def test_a_failed_export_says_so(finished, monkeypatch):
    monkeypatch.setitem(exporting.RENDERERS, "pdf", lambda report: 1 / 0)
    with pytest.raises(Refused, match="couldn’t be made"):
        content(finished, "pdf")


def test_an_export_cut_off_by_a_restart_is_made_again(finished, wait, monkeypatch):
    export = exporting.request_export(finished.teacher, finished.id, "csv")
    Export.objects.update(status="running")
    monkeypatch.setattr(exporting.make_export, "delay", exporting.make_export)
    exporting.requeue_lost()
    assert exporting.get_export(finished.teacher, export.pk).pending
    wait(121)
    exporting.requeue_lost()
    assert exporting.get_export(finished.teacher, export.pk).percent == 100


def test_files_are_deleted_after_a_day(finished, wait):
    content(finished, "csv")
    path = Path(Export.objects.get().file.path)
    exporting.delete_expired()
    assert path.exists()
    wait(25 * 3600)
    exporting.delete_expired()
    assert not path.exists()
