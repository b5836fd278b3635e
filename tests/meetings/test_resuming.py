from datetime import date

from debrief import leading
from debrief.answering import save_answer
from debrief.reports.building import build_report
from debrief.reports.formats import RENDERERS
from debrief.reports.session import session_document
from records import progress, visits
from sessions_app import attendance, calendar, stages
from tests.cast import Lesson
from tests.files import text_of


def test_two_days_each_have_their_date_attendance_and_answers(teacher, later, browser_of):
    def mark(name, now):
        attendance.mark(teacher, lesson.id, lesson.participant(name).pk, now)

    lesson = Lesson(teacher).open()
    mark("Dee", "absent")
    lesson.start()
    later(minutes=20)
    phase = next(p for p in lesson.debrief().phases if any(q.kind == "try" for q in p.prompts))
    prompt = next(each.id for each in phase.prompts if each.kind == "try")
    leading.go_to_phase(teacher, lesson.id, phase.position)
    save_answer(lesson.players["Ana"], lesson.id, prompt, ["Monday’s plan"])
    stages.end_session(teacher, lesson.id)
    later(days=1, hours=4)
    visits.resume_debrief(teacher, lesson.id)
    mark("Cy", "absent")
    mark("Dee", "here")
    save_answer(lesson.join("Ben"), lesson.id, prompt, ["Tuesday’s plan"])
    later(minutes=25)
    stages.end_session(teacher, lesson.id)

    report = build_report(teacher, lesson.id)
    assert {person.name: (person.attendance, person.minutes) for person in report.people} == {
        "Ana": ("Present", 45),
        "Ben": ("Present", 45),
        "Cy": ("4 Jan: Present; 5 Jan: Absent", 20),
        "Dee": ("4 Jan: Absent; 5 Jan: Present", 25),
    }
    document = session_document(report)
    assert "Monday 4 January 2027, 09:00 and Tuesday 5 January 2027, 13:20" in document.byline
    assert {"Ana (4 Jan)", "Ben (5 Jan)"} <= {
        row[0] for block in document.blocks for row in getattr(block, "rows", ())
    }
    rows = text_of("csv", RENDERERS["csv"](document)).splitlines()
    assert any("Tuesday’s plan" in row and "2027-01-05" in row for row in rows)
    assert "Tuesday 5 January 2027" in browser_of(teacher).get(f"/sessions/{lesson.id}/log/").text


def test_ending_by_mistake_and_resuming_is_one_meeting(group, teacher, later, sign, text):
    goal = group.goal("Ana", running=2)
    group.open().start().mark(goal, *["independent"] * 5)
    later(minutes=20)
    waiting = group.end()
    signed = sign(waiting["Ben"])
    later(minutes=1)
    visits.resume_debrief(teacher, group.id)
    leading.go_to_phase(teacher, group.id, 1)
    group.mark(goal, *["independent"] * 5)
    later(minutes=15)
    assert group.end() == waiting
    (course,) = progress.courses(goal.client)
    assert ([point.result.trials for point in course.points], course.met_on) == ([10], None)
    assert "09:00 to 09:36 (35 min)" in text(waiting["Ana"])
    assert "then debriefed it" in text(waiting["Ana"])
    assert text(waiting["Ben"]).startswith(signed)
    assert "Now: 4 January 2027, 09:00 to 09:36 (35 min)" in text(waiting["Ben"])


def test_the_second_day_is_still_to_come_after_a_slip_on_the_first(teacher, later):
    def to_come():
        return [slot.to_come for slot in calendar.days(teacher, tuesday, 1)[tuesday]]

    lesson, tuesday = Lesson(teacher, timing="two_days").open().start(), date(2027, 1, 5)
    for wait, expected in (({"minutes": 1}, True), ({"days": 1}, False)):
        stages.end_session(teacher, lesson.id)
        later(**wait)
        visits.resume_debrief(teacher, lesson.id)
        stages.end_session(teacher, lesson.id)
        assert to_come() == [expected]
