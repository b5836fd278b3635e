import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from debrief.answering import save_answer
from debrief.leading import go_to_phase
from debrief.reading import read_debrief
from people.refusals import Invalid, Refused
from sessions_app import stages
from sessions_app.actors import SharedScreen
from tests.cast import screen


@pytest.fixture
def feel(lesson):
    prompt = lesson.debrief().phases[1].prompts[0]
    go_to_phase(lesson.teacher, lesson.id, 1)
    return prompt.id


def answers(lesson, actor):
    return [answer.text for answer in read_debrief(actor, lesson.id).phases[1].prompts[0].answers]


def test_students_see_only_their_own_answers_and_no_script(lesson, feel):
    ana, ben = lesson.players["Ana"], lesson.players["Ben"]
    save_answer(ana, lesson.id, feel, ["Tense"])
    save_answer(ben, lesson.id, feel, ["Fine"])
    save_answer(lesson.teacher, lesson.id, feel, ["Quiet"], participant_id=ana.participant_id)
    save_answer(lesson.teacher, lesson.id, feel, ["Mixed"])
    assert sorted(answers(lesson, lesson.teacher)) == ["Fine", "Mixed", "Quiet", "Tense"]
    assert answers(lesson, ana) == ["Tense"]
    assert answers(lesson, SharedScreen(lesson.id, lesson.teacher.pk)) == []
    seen = read_debrief(ana, lesson.id).phases
    assert not any(phase.script for phase in seen)
    assert [bool(phase.prompts) for phase in seen[:3]] == [True, True, False]
    with pytest.raises(PermissionDenied):
        save_answer(ana, lesson.id, feel, ["Forged"], participant_id=ben.participant_id)


def test_next_twice_is_one_phase_on_and_going_back_keeps_the_answers(lesson, feel):
    save_answer(lesson.players["Ana"], lesson.id, feel, ["Tense"])
    for _ in range(2):
        go_to_phase(lesson.teacher, lesson.id, 2)
    assert read_debrief(lesson.teacher, lesson.id).current == 2
    go_to_phase(lesson.teacher, lesson.id, 1)
    assert answers(lesson, lesson.teacher) == ["Tense"]


def test_an_answer_still_lands_after_the_group_has_moved_on_or_finished(lesson, feel):
    ana = lesson.players["Ana"]
    with pytest.raises(Http404):
        save_answer(ana, lesson.id, feel + 1, ["Too early"])
    go_to_phase(lesson.teacher, lesson.id, 4)
    stages.end_session(lesson.teacher, lesson.id)
    save_answer(ana, lesson.id, feel, ["Late"])
    assert answers(lesson, ana) == ["Late"]


def test_a_stale_tab_and_an_oversized_answer_leave_the_saved_one(lesson, feel):
    ana = lesson.players["Ana"]
    for _retry in range(2):
        assert save_answer(ana, lesson.id, feel, ["Newer"], revision=0).revision == 1
    with pytest.raises(Refused, match="another screen"):
        save_answer(ana, lesson.id, feel, ["Older"], revision=0)
    with pytest.raises(Invalid):
        save_answer(ana, lesson.id, feel, ["x" * 2001])
    assert answers(lesson, ana) == ["Newer"]


def test_a_screen_left_open_is_let_go_a_quarter_of_an_hour_after_the_end(wait, lesson, feel):
    ana = lesson.players["Ana"]
    stages.end_session(lesson.teacher, lesson.id)
    wait(14 * 60)
    save_answer(ana, lesson.id, feel, ["Tense"])
    assert '"stage":"ended"' in screen(lesson, ana)
    wait(2 * 60)
    with pytest.raises(Http404):
        save_answer(ana, lesson.id, feel, ["Amused"])
    assert screen(lesson, ana) == '{"stage":"gone"}'
