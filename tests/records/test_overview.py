import json
from datetime import date

import time_machine

from debrief import leading
from records import follow_ups
from records.oversight import overview
from records.oversight.overview import Month
from sessions_app import stages
from tests.cast import Class, Lesson, Therapy
from tests.files import FORMATS, text_of

DAYS = date(2027, 1, 20), date(2027, 3, 2)


def hold(make, when, talked=True, **plan):
    with time_machine.travel(when, tick=False) as clock:
        lesson = make(**plan).open().start()
        clock.shift(20 * 60)
        lesson.debrief()
        if talked:
            leading.go_to_phase(lesson.teacher, lesson.id, 1)
            clock.shift(13 * 60)
        stages.end_session(lesson.teacher, lesson.id)
    return lesson


def test_totals_are_by_month_with_small_groups_left_out_of_files(
    teacher, therapist, stranger, admin
):
    hold(Class, "2027-01-05 15:00 +0000", teacher=teacher, size=10)
    lesson = hold(
        Lesson, "2027-02-01 05:00 +0000", teacher=teacher, talked=False
    )  # January in Chicago
    hold(Therapy, "2027-02-09 15:00 +0000", therapist=therapist)
    hold(Class, "2027-02-09 15:00 +0000", teacher=stranger, size=10)
    follow_ups.flag(teacher, student=lesson.group.students.first().pk)
    shown = overview.overview(admin, *DAYS, suppress=False)
    january, march = Month("2027-01", 2, 40, 13, 1), Month("2027-03", 0, 0, 0, 0)
    assert shown.months == [january, Month("2027-02", 1, 20, 13, 0), march]
    assert (shown.unsigned_notes, shown.open_follow_ups) == (4, 1)
    exported = json.loads(overview.overview_file(admin, "json", *DAYS).content)
    assert [month["sessions"] for month in exported["months"]] == [2, None, 0]
    assert exported["unsigned_notes"] is exported["open_follow_ups"] is None
    for format in FORMATS:
        text = text_of(format, overview.overview_file(admin, format, *DAYS).content)
        assert "Sample teacher" not in text
        assert "therapist" not in text
        assert format not in ("pdf", "docx") or ("53" in text and "86" not in text)
