"""How long a concern is kept, and what an erasure takes from it."""

from people import groups
from people.models import Notice
from records.oversight import retention
from records.safeguarding import concerns, decisions
from sessions_app import attendance, scheduling, stages
from sessions_app.concerns.talk import ask_to_talk
from sessions_app.models import Concern, Session
from tests.cast import Lesson
from tests.records.test_erasure import erase, everything_stored
from tests.safeguarding.words import ABUSE, MARK, MISSED, REAL, send

DAY = 24 * 60 * 60


def worry_about_ben(lesson):
    lesson.move("gm", "scene", text="The tray tips.")
    line = lesson.move("Ben", "open", text=MISSED).last_move
    ask_to_talk(lesson.players["Ana"], lesson.id, line=line, text="An okapi told me.")
    stages.end_session(lesson.teacher, lesson.id)


def test_an_open_one_outlasts_its_session_and_a_closed_one_has_its_own_period(
    wait, concern, lesson, teacher, browser_of
):
    stages.end_session(teacher, lesson.id)
    retention.set_policy(teacher, {"words": 1, "sessions": 1, "groups": 1, "concerns": 1})
    wait(40 * DAY)
    retention.apply_policies()
    assert not Session.objects.exists()
    page = browser_of(teacher).get(f"/concerns/{concern.pk}/").text
    assert (REAL in page, "Ben Sample" in page) == (True, True)
    decisions.decide(teacher, concern.pk, action="close")
    wait(40 * DAY)
    retention.apply_policies()
    assert not any(word in everything_stored() for word in (MARK, "Ben"))


def test_erasure_takes_their_concerns_and_their_words_and_name_from_other_peoples(
    concern, lesson, teacher, admin
):
    line = lesson.move("Ben", "build", text=MISSED).last_move
    send(lesson, lesson.players["Ana"], do="talk", line=line, text="Ben seems low.")
    lesson.move("Cy", "build", text="Ben is a stupid loser")
    decisions.decide(
        teacher, Concern.objects.get(kind="unkind").pk, action="note", note="Ben cried."
    )
    stages.end_session(teacher, lesson.id)
    assert MARK in everything_stored()
    erase(admin, "Ben Sample")
    assert not any(word in everything_stored() for word in (MARK, "Ben"))
    assert sorted(each.text for each in Concern.objects.all()) == [
        "[name] is a stupid loser",
        "[name] seems low.",
    ]


def test_a_worry_still_knows_whose_line_it_was_once_the_session_has_gone(
    wait, lesson, teacher, admin, browser_of
):
    worry_about_ben(lesson)
    retention.set_policy(teacher, {"sessions": 1})
    wait(40 * DAY)
    retention.apply_policies()
    page = browser_of(teacher).get(f"/concerns/{Concern.objects.get().pk}/").text
    assert (MISSED in page, "Ben Sample" in page) == (True, True)
    groups.remove_student(teacher, lesson.group.pk, lesson.group.students.get(name="Ben Sample").pk)
    assert [each.name for each in Concern.objects.get().writers.all()] == ["Ben Sample"]
    erase(admin, "Ben Sample")
    assert MARK not in everything_stored()


def test_erasing_who_was_worried_keeps_the_worry_without_their_words(lesson, admin):
    worry_about_ben(lesson)
    erase(admin, "Ana Sample")
    assert (Concern.objects.get().quoted, "okapi" in everything_stored()) == (MISSED, False)


def test_erasing_a_tablemate_keeps_an_open_one_that_may_be_anothers(teacher, lead, admin):
    lesson = Lesson(teacher, mode="table").open().start()
    ask_to_talk(lesson.players["Ana"], lesson.id, text=ABUSE)
    decisions.decide(teacher, Concern.objects.get().pk, action="pass")
    stages.end_session(teacher, lesson.id)
    erase(admin, "Dee Sample")
    assert [(each.text, each.one_erased) for each in concerns.waiting_for(lead)] == [(ABUSE, True)]


def test_erasing_the_only_one_who_played_keeps_the_request_of_one_who_left(teacher, admin):
    lesson = Lesson(teacher, names="Ana Sample\nBen Sample").open()
    lesson.join("Ana", "romeo")
    ask_to_talk(lesson.join("Ben"), lesson.id, text=ABUSE)
    attendance.mark(teacher, lesson.id, lesson.participant("Ben").pk, "left")
    stages.start_play(teacher, lesson.id, ["hamlet"])
    stages.end_session(teacher, lesson.id)
    erase(admin, "Ana Sample")
    assert Concern.objects.get().text == ABUSE


def test_those_who_had_an_open_one_are_told_that_it_was_erased(concern, lesson, lead, admin):
    decisions.decide(lesson.teacher, concern.pk, action="pass")
    stages.end_session(lesson.teacher, lesson.id)
    erase(admin, "Ben Sample")
    told = Notice.objects.filter(kind=Notice.Kind.CONCERN)
    assert {notice.staff for notice in told} == {lesson.teacher, lead}


def test_it_keeps_its_name_when_the_session_is_cancelled_and_the_student_leaves(lobby, teacher):
    ask_to_talk(lobby.join("Ana"), lobby.id)
    student = lobby.participant("Ana").student_id
    scheduling.cancel(teacher, lobby.id)
    groups.remove_student(teacher, lobby.group.pk, student)
    assert [each.name for each in Concern.objects.get().authors] == ["Ana Sample"]
