"""A debrief can be picked up wherever it stopped, its unnamed question included."""

import pytest
from django.db import transaction
from django.utils import timezone

from debrief import answering, concerns, leading
from people.refusals import Refused
from records.safeguarding import decisions
from sessions_app import stages
from sessions_app.actors import SYSTEM
from tests.cast import screen
from tests.files import text_of
from tests.records.test_erasure import erase

NAMES = ("Ana", "Ben", "Cy")


def next_day(lesson, position=4):
    stages.end_session(lesson.teacher, lesson.id)
    leading.resume(lesson.teacher, lesson.id)
    leading.go_to_phase(lesson.teacher, lesson.id, position)
    for name in (*NAMES, "Dee"):
        lesson.join(name)


@pytest.mark.parametrize(("positions", "said"), [((6, 3), "isn’t finished"), ((6,), "last step")])
def test_resume_is_offered_though_the_last_step_was_reached(lesson, browser_of, positions, said):
    client, report = browser_of(lesson.teacher), f"/sessions/{lesson.id}/report/"
    lesson.debrief()
    for position in positions:
        leading.go_to_phase(lesson.teacher, lesson.id, position)
    assert "Resume the debrief" not in client.get(report).text
    stages.end_session(lesson.teacher, lesson.id)
    page = client.get(report).text
    assert (said in page, "Resume the debrief" in page) == (True, True)
    client.post(f"/sessions/{lesson.id}/resume/")
    assert lesson.debrief().onward == positions[-1]


def test_a_second_days_unnamed_answers_need_a_crowd_of_their_own(
    lesson, reach, answer, seen, exported
):
    def shown():
        return [each.text for each in seen(lesson, prompt).answers]

    prompt = reach(lesson, "text", unnamed=True)
    for name in NAMES:
        answer(lesson, prompt, name, "Monday.")
    next_day(lesson)
    assert "have been collected" not in screen(lesson, lesson.players["Dee"])
    answer(lesson, prompt, "Dee", "A lone one.")
    console = screen(lesson, lesson.teacher)
    assert ("1 new unnamed answer" in console, "Collect and read" in console) == (True, False)
    stages.end_session(lesson.teacher, lesson.id)
    assert shown() == ["Monday."] * 3
    assert "Unnamed answers not shown: 1." in text_of("pdf", exported(lesson, "pdf"))

    next_day(lesson)
    for name in ("Ana", "Ben"):
        answer(lesson, prompt, name, "Friday.")
    assert (shown(), seen(lesson, prompt).collectable) == (["Monday."] * 3, True)
    leading.collect(lesson.teacher, lesson.id, prompt)
    assert shown() == ["A lone one.", *["Friday."] * 2, *["Monday."] * 3]
    next_day(lesson)
    with pytest.raises(Refused, match="collected"):
        answer(lesson, prompt, "Cy", "Too late.")


@pytest.mark.parametrize("by_itself", [False, True])
@pytest.mark.parametrize("writer", ["traced", "erased"])
def test_answers_that_were_read_give_a_late_one_no_cover(
    lesson, teacher, admin, reach, answer, seen, writer, by_itself
):
    prompt = reach(lesson, "text", unnamed=True)
    *_, cys = [answer(lesson, prompt, name, "Monday.") for name in NAMES]
    if by_itself:
        with transaction.atomic():
            stages.close(SYSTEM, lesson.id, left_at=timezone.now())
    else:
        stages.end_session(teacher, lesson.id)
    assert len(seen(lesson, prompt).answers) == 3
    if writer == "traced":
        concern = concerns.flag(teacher, lesson.id, cys.pk)
        decisions.decide(teacher, concern.pk, action="name", note="I am worried.")
    else:
        erase(admin, "Cy Sample")
    leading.resume(teacher, lesson.id)
    lesson.join("Dee")
    answer(lesson, prompt, "Dee", "A lone one.")
    stages.end_session(teacher, lesson.id)
    assert seen(lesson, prompt).answers == []


def test_one_that_is_scribed_after_the_end_joins_those_on_show(lesson, reach, answer, seen):
    prompt, dee = reach(lesson, "text", unnamed=True), lesson.participant("Dee").pk
    for name in NAMES:
        answer(lesson, prompt, name, "Monday.")
    stages.end_session(lesson.teacher, lesson.id)
    answering.save_answer(lesson.teacher, lesson.id, prompt, ["Aloud."], participant_id=dee)
    assert len(seen(lesson, prompt).answers) == 4


def test_an_unnamed_chart_does_not_tell_which_rating_was_given_again(lesson, reach, answer, seen):
    rating = reach(lesson, "text", unnamed=True) + 1
    answer(lesson, rating, "Ana", "1")
    next_day(lesson)
    for name in NAMES:
        answer(lesson, rating, name, "5")
    leading.collect(lesson.teacher, lesson.id, rating)
    assert [bar.count for bar in seen(lesson, rating).tally] == [1, 0, 0, 0, 3]


def test_unnamed_ratings_given_again_make_no_more_students(lesson, reach, answer, seen, exported):
    rating = reach(lesson, "text", unnamed=True) + 1
    for _day in range(2):
        for name in NAMES:
            answer(lesson, rating, name, "2")
        next_day(lesson)
    assert (seen(lesson, rating).count, seen(lesson, rating).tally[1].count) == (3, 6)
    for shown in (screen(lesson, lesson.teacher), text_of("pdf", exported(lesson, "pdf"))):
        assert ("n = 3." in shown, "include 3 repeat answers" in shown) == (True, True)

    stages.end_session(lesson.teacher, lesson.id)
    for name in NAMES:  # scribing must not tell who wrote their own
        who = lesson.participant(name).pk
        answering.save_answer(lesson.teacher, lesson.id, rating, ["2"], participant_id=who)
        assert seen(lesson, rating).count == 4


def test_nobody_is_still_ready_from_the_day_before(lesson, reach):
    reach(lesson, "text")
    answering.set_ready(lesson.players["Ana"], lesson.id, None, True)
    next_day(lesson, 2)
    assert "0 of 4 are ready" in screen(lesson, lesson.teacher)
