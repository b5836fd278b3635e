import pytest

from sessions_app import playing
from tests.cast import Lesson


def prompts(debrief):
    return [prompt.at(1) for phase in debrief.phases for prompt in phase.prompts]


def test_it_steps_out_of_role_and_then_times_six_phases(lesson):
    phases = lesson.debrief().phases
    assert phases[0].title == "Step out of role"
    assert [phase.seconds // 60 for phase in phases] == [2, 3, 5, 6, 5, 5, 4]


def test_phases_shrink_to_fit_a_shorter_debrief(teacher):
    phases = Lesson(teacher, debrief_minutes=21).open().start().debrief().phases
    assert sum(phase.seconds for phase in phases) == pytest.approx(21 * 60, abs=3)


def test_prompts_quote_this_games_thoughts_and_numbers(lesson):
    _out, _feel, happened, learned, *later = prompts(lesson.play_scene().debrief())
    assert [quote.text for quote in happened.quotes] == [
        "The tray tips.",
        "Catch it!",
        "Someone pushed me.",
        "A cook hands over a cloth.",
    ]
    assert "Hamlet tried to push this thought away" in learned.text
    assert "push away 2 thoughts, and 1 stayed" in learned.text
    quoted = [prompt.quotes[-1].text for prompt in (learned, *later) if prompt.quotes]
    assert quoted[:3] == ["Someone pushed me.", "Catch it!", "Pretend it is not mine."]


def test_an_undone_thought_is_never_quoted(lesson):
    playing.undo(lesson.teacher, lesson.ref, lesson.begin_scene().last_move)
    quotes = [quote.text for prompt in prompts(lesson.debrief()) for quote in prompt.quotes]
    assert "Catch it!" in quotes
    assert "Someone pushed me." not in quotes


def test_prompts_still_read_well_when_nothing_was_played(lesson):
    for prompt in prompts(lesson.debrief()):
        assert not prompt.quotes
        assert prompt.text.endswith(("?", "."))
        assert "{" not in prompt.text


def test_a_freeze_is_asked_about_even_when_nothing_was_typed(lesson):
    for move in ("scene", "timeout", "consequences"):
        lesson.move("gm", move)
    assert "In scene 1, Bill froze." in prompts(lesson.debrief())[2].text
