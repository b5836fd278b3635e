import errno
import io
import json
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine
from django.utils import timezone

from debrief import exporting
from debrief.models import Export
from debrief.reports.formats import RENDERERS
from people.refusals import Invalid, Refused
from sessions_app import attendance, moderating, playing, stages
from sessions_app.log import history, store
from tests.cast import Lesson
from tests.files import FORMATS, csv_rows, text_of


@pytest.fixture
def finished(wait, lesson):
    stages.end_session(lesson.teacher, lesson.play_scene().id)
    return lesson


@pytest.fixture
def term(teacher, reach, answer, wait):
    """Three weeks of one group, with Dee away for the last. All were scheduled for the first."""
    first = Lesson(teacher)
    for number, lesson in enumerate([first, first.again(), first.again()]):
        lesson.open()
        if number == 2:
            attendance.mark(teacher, lesson.id, lesson.participant("Dee").pk, "absent")
        answer(lesson, reach(lesson.start(), "try"), "Ana", f"Plan {number} with Ben")
        stages.end_session(teacher, lesson.id)
        wait(timedelta(weeks=1))
    today = timezone.now().date()
    return {"group": first.group.pk, "first_day": today - timedelta(days=18), "last_day": today}


def test_a_group_report_covers_just_its_dates(teacher, term, made):
    def report(format, **more):
        return made(exporting.request_range(teacher, kind="group", format=format, **term, **more))

    data = json.loads(report("json"))
    assert [held["present"] for held in data["sessions"]] == [4, 3]
    assert [(p["name"], p["attended"], p["listed"]) for p in data["people"]][-1] == ("Dee", 1, 2)
    for format in FORMATS:
        assert "Plan 2 with Ben" in text_of(format, report(format))
    unnamed = json.loads(report("json", named=False))["people"]
    assert [person["name"] for person in unnamed] == [f"Student {n}" for n in (1, 2, 3, 4)]
    assert "Plan 2 with [name]" in str(unnamed)


def test_a_bundle_has_a_file_for_each_session_and_keeps_none_in_memory(
    teacher, stranger, term, made
):
    theirs = Lesson(stranger).open().start()
    stages.end_session(stranger, theirs.id)
    store._cache.clear()
    export = exporting.request_range(teacher, kind="bundle", format="csv", **term | {"group": None})
    bundle = zipfile.ZipFile(io.BytesIO(made(export)))
    plans = [
        text_of("csv", bundle.read(name)).partition("Plan ")[2][0] for name in bundle.namelist()
    ]
    assert plans == ["1", "2"]
    assert not store._cache
    with pytest.raises(Invalid, match="No session"):
        exporting.request_range(
            stranger,
            kind="bundle",
            format="csv",
            group=None,
            first_day=term["first_day"],
            last_day=term["first_day"],
        )


def test_a_download_needs_its_owners_sign_in(finished, exported, browser_of, stranger):
    content, url = exported(finished, "csv"), f"/exports/{Export.objects.get().pk}/file/"
    assert browser_of(finished.teacher).get(url).getvalue() == content
    assert browser_of().get(url).url.startswith("/sign-in/")
    assert browser_of(stranger).get(url).status_code == 404


def test_a_failed_export_says_why_and_can_be_tried_again(finished, exported, made, monkeypatch):
    def full_disk(document):
        raise OSError(errno.ENOSPC, "")

    with monkeypatch.context() as patch:
        patch.setitem(RENDERERS, "pdf", full_disk)
        with pytest.raises(Refused, match="No space left"):
            exported(finished, "pdf")
    assert made(exporting.retry(finished.teacher, Export.objects.get().pk)).startswith(b"%PDF")


def test_an_export_cut_off_by_a_restart_is_made_again(finished, wait, monkeypatch):
    export = exporting.request_export(finished.teacher, finished.id, "csv")
    Export.objects.update(status="running")
    monkeypatch.setattr(exporting.make_export, "delay", exporting.make_export)
    exporting.requeue_lost()
    assert exporting.get_export(finished.teacher, export.pk).pending
    wait(121)
    exporting.requeue_lost()
    assert exporting.get_export(finished.teacher, export.pk).percent == 100


def test_hiding_a_line_takes_back_just_the_files_that_cover_its_session(lesson, made):
    teacher, today = lesson.teacher, timezone.now().date()
    line = lesson.move("gm", "scene", text="An insult").number
    stages.end_session(teacher, lesson.id)
    with time_machine.travel(timezone.now() - timedelta(weeks=1)):
        earlier = lesson.again().open().start()
        stages.end_session(teacher, earlier.id)

    def every_move(days_ago):
        days = {"first_day": today - timedelta(days=9), "last_day": today - timedelta(days_ago)}
        return exporting.request_range(teacher, kind="moves", format="csv", group=None, **days)

    quoting = [exporting.request_export(teacher, lesson.id, "json"), every_move(days_ago=-1)]
    others = [exporting.request_export(teacher, earlier.id, "json"), every_move(days_ago=3)]
    assert [b"An insult" in made(each) for each in quoting + others] == [True, True, False, False]
    paths = [Path(Export.objects.get(pk=each.pk).file.path) for each in quoting + others]

    moderating.hide_line(teacher, lesson.ref, line)
    assert [path.exists() for path in paths] == [False, False, True, True]
    for export in quoting:
        with pytest.raises(Refused, match="have been hidden since"):
            exporting.finished_export(teacher, export.pk)
        assert b"An insult" not in made(exporting.retry(teacher, export.pk))


def test_a_file_that_was_being_made_when_a_line_was_hidden_is_thrown_away(
    lesson, made, monkeypatch
):
    line = lesson.move("gm", "scene", text="An insult").number
    stages.end_session(lesson.teacher, lesson.id)
    export = exporting.request_export(lesson.teacher, lesson.id, "json")

    def hide_and_ask_again(document):
        monkeypatch.undo()
        stale = RENDERERS["json"](document)
        assert b"An insult" in stale
        moderating.hide_line(lesson.teacher, lesson.ref, line)
        made(exporting.retry(lesson.teacher, export.pk))
        return stale

    monkeypatch.setitem(RENDERERS, "json", hide_and_ask_again)
    assert b"An insult" not in made(export)


def test_files_are_deleted_after_a_day(finished, exported, wait):
    exported(finished, "csv")
    path = Path(Export.objects.get().file.path)
    exporting.delete_expired()
    assert path.exists()
    wait(25 * 3600)
    exporting.delete_expired()
    assert not path.exists()


def test_the_csv_of_moves_agrees_with_the_log_and_leaves_out_what_was_undone_or_hidden(
    lesson, made
):
    teacher, today = lesson.teacher, timezone.now().date()
    lesson.play_scene().move("gm", "scene", text="=Ben looks up.")
    playing.undo(teacher, lesson.ref, lesson.move("Ana", "open", text="Taken back").number)
    moderating.hide_line(teacher, lesson.ref, lesson.move("Cy", "open", text="An insult").number)
    stages.end_session(teacher, lesson.id)

    def rows(**more):
        days = {"first_day": today - timedelta(days=1), "last_day": today + timedelta(days=1)}
        order = {"kind": "moves", "format": "csv", "group": None, **days, **more}
        return csv_rows(made(exporting.request_range(teacher, **order)))

    log = [line for line in history.read_log(teacher, lesson.ref) if line.move]
    assert [(r["line"], r["move"], r["voice"], r["entered_by"]) for r in rows()] == [
        (str(line.number), line.move, line.seat, line.entered_by) for line in log
    ]
    assert [row["text"] for row in rows()][-3:] == ["'=Ben looks up.", "(hidden)", ""]
    assert [row["text_is"] for row in rows()][-3:] == ["fiction, in role", "", ""]
    assert rows()[0]["time"] == f"{log[0].at.astimezone(teacher.organisation.zone):%F %T}"
    assert "Ben" not in str(rows(named=False))
    assert rows(named=False)[1]["entered_by"].startswith("Student ")
    with pytest.raises(Invalid, match="CSV"):
        rows(format="pdf")


def test_the_reports_page_orders_every_move_as_csv_whatever_format_is_chosen(
    finished, browser_of, made
):
    today = timezone.now().date()
    days = {"first_day": today - timedelta(days=1), "last_day": today + timedelta(days=1)}
    browser_of(finished.teacher).post("/reports/", {"kind": "moves", "format": "pdf", **days})
    assert "Catch it!" in [row["text"] for row in csv_rows(made(Export.objects.get()))]
