"""Unnamed answers can't be traced by elimination, and the promise about them is true."""

import re
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debrief import concerns as answers
from debrief import leading, unnamed
from debrief.answering import save_answer, set_ready
from debrief.frameworks import library
from debrief.frameworks.shapes import Framework, Question, Step
from debrief.models import Prompt
from debrief.reading import read_debrief
from debrief.typed_words import everything_typed
from people.models import AuditEntry, AuditLink
from people.refusals import Invalid, Refused
from records.safeguarding import concerns, decisions
from sessions_app import clock, stages
from sessions_app.models import Concern
from tests.cast import Lesson, screen
from tests.files import FORMATS, text_of
from tests.safeguarding.words import ABUSE, MARK, MISSED, records_of


class Row(NamedTuple):
    participant: int
    known: bool
    values: list[str]


@pytest.fixture
def prompt(lesson, reach):
    lesson.join("Dee")
    return reach(lesson, "text", unnamed=True)


@given(st.lists(st.builds(Row, st.integers(1, 5), st.booleans(), st.sampled_from([[], ["x"]]))))
def test_whatever_is_shown_hides_among_three_even_from_the_scribe(rows):
    shown = unnamed.crowd(rows)
    for answers_shown in (shown, [row for row in shown if not row.known]):
        assert len({row.participant for row in answers_shown}) not in (1, 2)
    if len({row.participant for row in rows if row.values and not row.known}) >= 3:
        assert shown == [row for row in rows if row.values]


def test_staff_can_read_the_same_whoever_wrote_which_and_whoever_didnt(
    lesson, prompt, answer, exported, rolled_back, wait, teacher
):
    def everything(*names):
        with rolled_back():
            for name, text, rating in zip(names, ("Home.", "Bus.", "Park."), "345", strict=True):
                answer(lesson, prompt, name, text)
                answer(lesson, prompt + 1, name, rating)
                set_ready(lesson.players[name], lesson.id, None, True)
            texts = [screen(lesson, teacher), str(read_debrief(teacher, lesson.id))]
            assert "Bus." not in str(texts)
            for each in (prompt, prompt + 1):
                leading.collect(teacher, lesson.id, each)
            later = [screen(lesson, teacher), str(everything_typed(teacher, lesson.id))]
            later += [text_of(format, exported(lesson, format)) for format in FORMATS]
            assert all("Bus." in text for text in later)
            texts += [*later, text_of("pdf", exported(lesson, "pdf", kind="take_home"))]
        return [re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}", "", text) for text in texts]

    clock.pause(teacher, lesson.id)
    assert everything("Ana", "Ben", "Cy") == everything("Dee", "Cy", "Ana")


@pytest.mark.parametrize("scribed", [0, 1, 2])
def test_fewer_than_three_are_counted_and_never_shown(
    lesson, prompt, answer, seen, teacher, scribed
):
    assert "only if three or more write" in screen(lesson, teacher)
    assert "only if three or more of you answer" in screen(lesson, lesson.players["Ben"])
    for name in ("Ana", "Ben"):
        answer(lesson, prompt, name, MISSED)
    for name in ("Cy", "Dee")[:scribed]:
        save_answer(
            teacher, lesson.id, prompt, [MISSED], participant_id=lesson.participant(name).pk
        )
    leading.collect(teacher, lesson.id, prompt)
    assert (seen(lesson, prompt).count, seen(lesson, prompt).answers) == (2 + scribed, [])
    stages.end_session(teacher, lesson.id)
    assert MARK not in records_of(lesson, "Cy Sample") + str(everything_typed(teacher, lesson.id))


def test_a_scribed_answer_joins_the_others_with_no_name(lesson, prompt, answer, seen, teacher):
    for name in ("Ana", "Ben", "Cy"):
        answer(lesson, prompt, name, "On the bus.")
    save_answer(teacher, lesson.id, prompt, [MISSED], participant_id=lesson.participant("Dee").pk)
    stages.end_session(teacher, lesson.id)
    assert [(a.author, a.scribed) for a in seen(lesson, prompt).answers] == [("Unnamed", False)] * 4


def test_the_promise_holds_on_a_second_day_and_with_too_few_devices(teacher, reach, answer, seen):
    lesson = Lesson(teacher).open()
    lesson.join("Ana", "romeo")
    stages.start_play(teacher, lesson.id, ["hamlet"])
    prompt = reach(lesson, "text", unnamed=True)
    assert "fewer than three students have a device" in screen(lesson, teacher)
    answer(lesson, prompt, "Ana", "Home.")
    for names, shown in ((["Ana"], 0), (["Ben", "Cy"], 4)):
        stages.end_session(teacher, lesson.id)
        leading.resume(teacher, lesson.id)
        for name in names:
            lesson.join(name)
            answer(lesson, prompt, name, f"Bus {len(name)}.")
        stages.end_session(teacher, lesson.id)
        assert len(seen(lesson, prompt).answers) == shown
    leading.resume(teacher, lesson.id)
    lesson.join("Dee")
    answer(lesson, prompt, "Dee", "Park.")
    stages.end_session(teacher, lesson.id)
    assert "Park." not in str(seen(lesson, prompt))  # it would stand out from those already read


def test_no_step_mixes_unnamed_answers_with_named_ones(lesson):
    questions = (Question("Where?", unnamed=True), Question("Why?"), Question("Try?", kind="try"))
    own = Framework(title="Own", about="x", redirect="x", phases=(Step("All", 5, "x", questions),))
    for framework in (own, *library.built_in().values()):
        for step in library.for_lesson(framework, lesson.session.lesson).phases:
            assert len({each.unnamed for each in step.questions if each.kind != "aloud"}) <= 1
    last = library.for_lesson(own, lesson.session.lesson).phases[-1]
    assert [each.kind for each in last.questions] == ["try", "comfort"]


def test_the_writer_of_a_concern_is_found_only_by_stating_a_reason(
    lesson, prompt, answer, teacher, browser_of
):
    assert "unless someone may be in danger" in screen(lesson, lesson.players["Ben"])
    answer(lesson, prompt, "Ben", ABUSE)
    concern, client = Concern.objects.get(), browser_of(teacher)
    page = client.get(f"/concerns/{concern.pk}/").text
    assert (MARK in page, "Ben" in page) == (True, False)
    assert not AuditLink.objects.filter(entry__action__startswith="concern").exists()
    with pytest.raises(Refused, match="doesn’t say who"):
        decisions.decide(teacher, concern.pk, action="follow_up")
    with pytest.raises(Invalid, match="reason"):
        decisions.decide(teacher, concern.pk, action="name")
    decisions.decide(teacher, concern.pk, action="name", note="It describes being hit.")
    page = client.get(f"/concerns/{concern.pk}/").text
    assert ("Ben Sample" in page, "It describes being hit." in page) == (True, True)
    assert AuditEntry.objects.get(action="concern.name").staff == teacher


def test_an_answer_given_under_the_old_promise_keeps_it(lesson, prompt, answer, teacher):
    Prompt.objects.filter(pk=prompt).update(traceable=False)
    concern = answers.flag(teacher, lesson.id, answer(lesson, prompt, "Ben", MISSED).pk)
    with pytest.raises(Refused, match="no name"):
        decisions.decide(teacher, concern.pk, action="name", note="I am worried.")
    assert concerns.read(teacher, concern.pk).authors == []


def test_those_whose_names_were_looked_up_give_no_cover(lesson, reach, answer, teacher, seen):
    prompt = reach(lesson, "text", unnamed=True)
    for name, text in (("Ana", MISSED), ("Ben", ABUSE), ("Cy", f"{ABUSE} too")):
        answer(lesson, prompt, name, text)
    leading.collect(teacher, lesson.id, prompt)
    for concern in Concern.objects.all():
        decisions.decide(teacher, concern.pk, action="name", note="May be in danger.")
    assert seen(lesson, prompt).answers == []
