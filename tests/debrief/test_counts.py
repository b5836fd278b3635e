"""Each number on the console and in a report is one that a teacher could count."""

from datetime import timedelta

from django.utils import timezone

from debrief import answering, leading
from debrief.answering import save_answer
from debrief.reports.group import build_group_report
from sessions_app import attendance, stages
from tests.cast import Class, screen
from tests.files import pdf_pages


def test_a_student_counts_once_however_many_answers_they_have(lesson, reach, answer):
    prompt = reach(lesson, "text")
    for name in ("Ana", "Ben"):
        answer(lesson, prompt, name, "On the first day.")
    assert "2 of 4 have answered<" in screen(lesson, lesson.teacher)
    stages.end_session(lesson.teacher, lesson.id)
    leading.resume(lesson.teacher, lesson.id)
    leading.go_to_phase(lesson.teacher, lesson.id, 2)
    ana = lesson.join("Ana").participant_id
    answer(lesson, prompt, "Ana", "On the second.")
    save_answer(lesson.teacher, lesson.id, prompt, ["Said aloud."], participant_id=ana)
    assert "2 of 4 have answered · 4 answers in all" in screen(lesson, lesson.teacher)


def test_tables_and_students_are_counted_apart(teacher, reach, answer):
    room = Class(teacher, size=10).open().start()
    prompt, names = reach(room, "text"), [holder.name for holder in room.tables()[0].holders]
    for name in names[:3]:
        answer(room, prompt, name, "Mine.")
    leading.set_mode(teacher, room.id, "table")
    answer(room, prompt, names[0], "Ours.", for_table=True)
    assert "1 of 2 tables have answered · 4 answers in all" in screen(room, teacher)
    leading.set_mode(teacher, room.id, "alone")
    assert "3 of 10 have answered · 4 answers in all" in screen(room, teacher)


def test_someone_who_has_left_is_neither_expected_nor_counted(lesson, reach, answer):
    lesson.join("Dee")
    prompt = reach(lesson, "text")
    for name in lesson.players:
        answer(lesson, prompt, name, "Mine.")
    reach(lesson, "text", unnamed=True)
    for player in lesson.players.values():
        answering.set_ready(player, lesson.id, None, True)
    attendance.mark(lesson.teacher, lesson.id, lesson.participant("Dee").pk, "left")
    assert "3 of 3 are ready" in screen(lesson, lesson.teacher)
    reach(lesson, "text")
    assert "3 of 3 have answered · 4 answers in all" in screen(lesson, lesson.teacher)


def test_a_mean_of_three_and_a_quarter_is_rounded_up(lesson, reach, seen):
    comfort = reach(lesson, "comfort")
    answering.save_hands(lesson.teacher, lesson.id, comfort, [0, 0, 3, 1, 0])
    assert seen(lesson, comfort).mean == 3.3


def test_the_summary_says_how_many_next_steps_it_leaves_out(teacher, reach, answer, exported):
    room = Class(teacher, size=9).open().start()
    prompt = reach(room, "try")
    for number, name in enumerate(room.players):
        answer(room, prompt, name, f"Thing {number}")
    summary, *rest = pdf_pages(exported(room, "pdf"))
    assert (summary.count("Thing "), "There are 5 more" in summary) == (4, True)
    assert "".join(rest).count("Thing ") == 9


def test_the_group_report_has_what_a_table_or_the_room_chose_to_try(teacher, reach, answer):
    room = Class(teacher, size=10).open().start()
    prompt = reach(room, "try")
    first, second = ([holder.name for holder in table.holders] for table in room.tables())
    answer(room, prompt, first[0], "Ask first.", for_table=True)
    answer(room, prompt, first[1], "Count to three.")
    save_answer(teacher, room.id, prompt, ["Take a break."])
    stages.end_session(teacher, room.id)
    today, day = timezone.localdate(), timedelta(days=1)
    report = build_group_report(teacher, room.group.pk, today - day, today + day)
    tries = {person.name: person.latest_try for person in report.people}
    assert [tries[name] for name in (first[2], first[1], second[0])] == [
        "With their table: Ask first.",
        "Count to three.",
        "With the group: Take a break.",
    ]
