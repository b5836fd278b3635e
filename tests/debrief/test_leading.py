from datetime import timedelta

import pytest
from django.utils import timezone

from debrief import answering, leading, skips
from debrief.projecting import project
from debrief.reading import read_debrief
from people.refusals import Invalid, Refused
from sessions_app import clock, joining, safety, stages
from tests.cast import Class, Lesson, screen


def seconds_to_come(lesson):
    debrief = read_debrief(lesson.teacher, lesson.id)
    later = sum(phase.seconds for phase in debrief.phases[debrief.current + 1 :])
    return lesson.session.clock.remaining(timezone.now()) + later


def test_the_phases_fit_the_time_left_whichever_way_the_group_moves(wait, lesson):
    lesson.debrief()
    for minutes, position, left in ((5, 1, 25), (1, 3, 24), (4, 2, 20), (0, 6, 20)):
        wait(minutes * 60)
        leading.go_to_phase(lesson.teacher, lesson.id, position)
        assert seconds_to_come(lesson) == pytest.approx(left * 60, abs=5)
    clock.extend(lesson.teacher, lesson.id, 2)
    assert seconds_to_come(lesson) == pytest.approx(22 * 60, abs=5)
    assert [phase.reached for phase in lesson.debrief().phases] == [1, 1, 1, 1, 0, 0, 1]


def test_a_pause_in_the_debrief_cannot_push_it_past_the_bell(wait, teacher):
    lesson = Lesson(teacher, timing="one_period").open().start()
    wait(29 * 60)
    lesson.debrief()
    clock.pause(teacher, lesson.id)
    wait(6 * 60)
    leading.go_to_phase(teacher, lesson.id, 1)
    assert seconds_to_come(lesson) == pytest.approx(15 * 60, abs=5)


def test_two_days_step_out_on_the_first_and_recap_on_the_second(wait, teacher, browser_of):
    lesson = Lesson(teacher, timing="two_days").open().start().play_scene()
    lesson.debrief()
    assert lesson.session.clock.remaining(timezone.now()) == 120
    assert "End for today" in screen(lesson, teacher)
    stages.end_session(teacher, lesson.id)
    wait(lesson.session.debrief_at - timezone.now())
    assert "(debrief)" in browser_of(teacher).get("/").text
    leading.resume(teacher, lesson.id)
    assert joining.identify(lesson.keys["Ana"]) is None
    assert "Someone pushed me." in screen(lesson, lesson.join("Ana"))
    wait(120)
    leading.go_to_phase(teacher, lesson.id, 1)
    assert seconds_to_come(lesson) == pytest.approx(28 * 60, abs=5)


def test_whoever_claims_a_name_on_another_day_cannot_read_or_replace_its_answers(
    lesson, reach, answer, seen
):
    prompt = reach(lesson, "text")
    answer(lesson, prompt, "Ana", "Something private.")
    stages.end_session(lesson.teacher, lesson.id)
    leading.resume(lesson.teacher, lesson.id)
    leading.go_to_phase(lesson.teacher, lesson.id, 2)
    assert "Something private." not in screen(lesson, lesson.join("Ana"))
    answer(lesson, prompt, "Ana", "And another thing.")
    assert [a.text for a in seen(lesson, prompt).answers] == [
        "Something private.",
        "And another thing.",
    ]
    assert seen(lesson, prompt).count == 1


def test_a_table_answers_together_and_no_other_table_sees_it(teacher, reach, answer, seen):
    room = Class(teacher, size=10).open().start()
    first, second = ([holder.name for holder in table.holders] for table in room.tables())
    prompt = reach(room, "text")
    leading.set_mode(teacher, room.id, "table")
    answer(room, prompt, first[0], "We agree.", for_table=True)
    assert "We agree." in screen(room, room.players[first[1]])
    assert "We agree." not in screen(room, room.players[second[0]])
    assert [each.author for each in seen(room, prompt).answers] == ["Table 1"]
    answering.set_ready(room.players[first[0]], room.id, None, True)
    assert "1 of 10 are ready" in screen(room, teacher)


def test_tallies_add_hands_to_devices_and_hold_no_typed_words(lesson, reach, answer, seen):
    traps = reach(lesson, "traps")
    answer(lesson, traps, "Ana", "Mind reading", "All or nothing")
    answering.save_hands(lesson.teacher, lesson.id, traps, [2] + [0] * 10)
    assert [bar.count for bar in seen(lesson, traps).tally[:3]] == [3, 0, 1]
    for wrong in (["Made up"], ["Labelling"] * 12):
        with pytest.raises(Invalid):
            answer(lesson, traps, "Ana", *wrong)
    feeling = reach(lesson, "feeling")
    answer(lesson, feeling, "Ana", "tense")
    answer(lesson, feeling, "Ben", "Something rude")
    project(lesson.teacher, lesson.id, feeling)
    shown = screen(lesson, lesson.teacher, "projector")
    assert "Another word" in shown
    assert "rude" not in shown


def test_the_projector_shows_just_the_answer_that_was_chosen_as_it_was(lesson, reach, answer):
    prompt = reach(lesson.play_scene(), "text")
    chosen = answer(lesson, prompt, "Ana", "A fine point.").pk
    answer(lesson, prompt, "Ben", "A private one.")

    def shown(*wanted):
        text = screen(lesson, lesson.teacher, "projector")
        words = ("A fine point.", "Ana", "A private one.", "Changed!", "Catch it!")
        assert [word for word in words if word in text] == list(wanted)

    shown()
    project(lesson.teacher, lesson.id, prompt, answer=chosen)
    shown("A fine point.")
    project(lesson.teacher, lesson.id, prompt, answer=chosen, named=True)
    answer(lesson, prompt, "Ana", "Changed!")
    shown("A fine point.", "Ana")
    project(lesson.teacher, lesson.id, prompt, table=1)
    shown("Catch it!")
    leading.go_to_phase(lesson.teacher, lesson.id, 3)
    shown()


def test_a_moment_can_be_swapped_dropped_or_skipped_by_the_table(lesson, reach, seen):
    prompt = reach(lesson.play_scene(), "text")
    first = seen(lesson, prompt).at(1)
    leading.set_moment(lesson.teacher, lesson.ref, prompt, first.others[0])
    swapped = seen(lesson, prompt, "Ana").at(1)
    assert (swapped.moment, swapped.others) == (first.others[0], ())
    with pytest.raises(Refused):
        leading.set_moment(lesson.teacher, lesson.ref, prompt, "innocent-1-1")
    skips.skip_moments(lesson.players["Ben"], lesson.ref)
    assert not any(quote.text in str(lesson.debrief()) for quote in swapped.quotes)
    leading.set_moment(lesson.teacher, lesson.ref, prompt, None)
    assert seen(lesson, prompt).at(1).text == "What did Bill expect to happen, and what really did?"


def test_a_bookmark_comes_first(lesson, reach, seen):
    lesson.begin_scene()
    safety.bookmark(lesson.players["Cy"], lesson.ref)
    lesson.move("Cy", "build", text="Later.")
    asking = seen(lesson, reach(lesson, "text")).at(1)
    assert "bookmarked" in asking.text
    assert asking.quotes[-1].text == "Someone pushed me."


def test_a_retake_swaps_one_thought_and_leaves_the_log_alone(lesson, reach, answer, seen):
    prompt = reach(lesson.play_scene(), "retake")
    lines, story = lesson.lines, lesson.table.view()
    saved = answer(lesson, prompt, "Ana", "It was an accident.", "Bill laughs it off.")
    assert [(q.text, q.struck) for q in seen(lesson, prompt).at(1).retaken(saved.values)] == [
        ("The tray tips.", False),
        ("Catch it!", False),
        ("Someone pushed me.", True),
        ("It was an accident.", False),
        ("Bill laughs it off.", False),
    ]
    assert "The scene, played again" in screen(lesson, lesson.players["Ana"])
    assert (lesson.lines, lesson.table.view()) == (lines, story)


def test_one_thing_to_try_comes_back_to_its_owner_next_session(lesson, reach, answer):
    answer(lesson, reach(lesson, "try"), "Ana", "Count to three.")
    stages.end_session(lesson.teacher, lesson.id)
    later = lesson.again(starts_at=timezone.now() + timedelta(weeks=1)).open()
    assert "Count to three." in screen(later, later.join("Ana"))
    assert "Count to three." in screen(later, later.teacher)
    assert "Count to three." not in screen(later, later.join("Ben"))
    assert "Count to three." not in screen(later, later.teacher, "projector")
