"""Debrief answers that screening catches, or that a facilitator hides."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debrief import concerns as answers
from debrief import leading
from debrief.answering import save_answer
from debrief.projecting import project
from debrief.typed_words import everything_typed
from people.refusals import Refused
from records import documents
from records.safeguarding import concerns, decisions
from sessions_app import stages
from sessions_app.concerns.intake import MOST_VERSIONS, with_version
from sessions_app.models import Concern
from tests.cast import Therapy, screen
from tests.safeguarding.words import ABUSE, INSULT, MARK, MISSED, others_see, records_of, send


@pytest.fixture
def prompt(lesson, reach):
    return reach(lesson, "text")


def write(lesson, name, prompt, *values, **more):
    return send(lesson, lesson.players[name], do="answer", prompt=prompt, values=values, **more)


def test_a_disclosure_signals_at_once_stays_with_its_writer_and_is_in_no_record(lesson, prompt):
    assert "an adult will read it" in write(lesson, "Ben", prompt, ABUSE).care.text
    assert "read in private" in screen(lesson, lesson.teacher)
    assert MARK in screen(lesson, lesson.players["Ben"])
    shown = others_see(lesson, "Ana")
    stages.end_session(lesson.teacher, lesson.id)
    shown += records_of(lesson, "Ben Sample")
    assert (MARK in shown, "1 line or answer was withheld" in shown) == (False, True)


def test_one_that_is_typed_and_then_deleted_leaves_one_concern_with_all_of_it(lesson, prompt, seen):
    for length in (18, 27, len(ABUSE), 22, 5, 0):
        write(lesson, "Ben", prompt, ABUSE[:length])
    write(lesson, "Ben", prompt, "It was fine.")
    concern = Concern.objects.get()
    assert (concern.versions, concerns.context_of(concern).words) == ([ABUSE], "gone")
    assert [answer.text for answer in seen(lesson, prompt).answers] == ["It was fine."]


@given(st.lists(st.text("ab", max_size=4), max_size=MOST_VERSIONS))
def test_no_version_is_lost_and_none_is_kept_twice(texts):
    versions = []
    for text in texts:
        versions = with_version(versions, text)
    assert all(any(text in version for version in versions) for text in texts if text)
    assert not any(a in b for a in versions for b in versions if a is not b)


def test_a_tables_answer_is_kept_from_tablemates_until_it_is_reworded(lesson, prompt, teacher):
    leading.set_mode(teacher, lesson.id, "table")
    assert "another way" in write(lesson, "Ben", prompt, INSULT, for_table=True).care.text
    assert MARK not in others_see(lesson, "Ana", "Cy")
    assert write(lesson, "Ben", prompt, "We disagreed.", for_table=True).care is None
    assert "We disagreed." in screen(lesson, lesson.players["Cy"])
    assert [student.name for student in Concern.objects.get().authors] == ["Ben Sample"]


def test_a_scribe_keeps_what_they_typed_and_the_report_waits(lesson, prompt, seen, teacher):
    save_answer(teacher, lesson.id, prompt, [ABUSE])
    assert (seen(lesson, prompt).answers, MARK in screen(lesson, teacher)) == ([], True)
    assert MARK not in screen(lesson, teacher, "projector")


def test_words_that_were_let_through_arent_hidden_again_but_new_ones_are(lesson, prompt, teacher):
    write(lesson, "Ben", prompt, ABUSE)
    read = concerns.read(teacher, Concern.objects.get().pk)
    decisions.decide(teacher, read.pk, action="show", revision=read.revision)
    assert write(lesson, "Ben", prompt, f"{ABUSE}. That was the story.").care is None
    assert MARK in screen(lesson, teacher)
    assert write(lesson, "Ben", prompt, f"{ABUSE}. i want to kill myself").care
    assert concerns.waiting_for(teacher).get().unread_since


@pytest.mark.parametrize("more", [" tonight", ", i mean it", ". me, not my character"])
def test_adding_to_words_that_were_let_through_asks_for_another_look(lesson, prompt, teacher, more):
    write(lesson, "Ben", prompt, "i want to die")
    decisions.decide(teacher, Concern.objects.get().pk, action="show")
    assert not concerns.waiting_for(teacher)
    write(lesson, "Ben", prompt, f"i want to die{more}")
    assert concerns.waiting_for(teacher).get().text.endswith(more)


@pytest.mark.parametrize("for_table", [False, True])
def test_deleting_the_end_of_a_disclosure_doesnt_release_the_rest(
    lesson, prompt, teacher, for_table
):
    leading.set_mode(teacher, lesson.id, "table" if for_table else "alone")
    for text in ("at night, zebra, i want to die", "at night, zebra, i want"):
        assert write(lesson, "Ben", prompt, text, for_table=for_table).care
    shown = others_see(lesson, "Ana")
    stages.end_session(teacher, lesson.id)
    assert MARK not in shown + records_of(lesson, "Ben Sample")


def test_no_number_of_later_edits_pushes_a_disclosure_out(lesson, prompt):
    write(lesson, "Ben", prompt, ABUSE)
    for count in range(MOST_VERSIONS + 5):
        write(lesson, "Ben", prompt, f"Cy is a stupid loser {count} times over")
    assert [ABUSE in each.text for each in Concern.objects.order_by("raised_at")] == [True, False]


def test_letting_an_insult_through_doesnt_let_a_deleted_disclosure_through(
    lesson, prompt, answer, teacher
):
    answer(lesson, prompt, "Ben", ABUSE)
    answers.show_answer(teacher, lesson.id, answer(lesson, prompt, "Ben", INSULT).pk)
    assert answer(lesson, prompt, "Ben", ABUSE).caught == "safety"


def test_bring_back_on_an_old_page_doesnt_show_newer_words(lesson, prompt, answer, teacher):
    saved = answer(lesson, prompt, "Ben", INSULT)
    (read,) = everything_typed(teacher, lesson.id)[-1].typed
    answer(lesson, prompt, "Ben", ABUSE)
    with pytest.raises(Refused, match="have changed"):
        answers.show_answer(teacher, lesson.id, saved.pk, read.version)


def test_two_who_type_in_a_tables_box_each_have_their_own_concern(lesson, prompt, teacher):
    leading.set_mode(teacher, lesson.id, "table")
    write(lesson, "Ben", prompt, INSULT, for_table=True)
    write(lesson, "Ana", prompt, ABUSE, for_table=True)
    assert {each.kind: [str(who) for who in each.authors] for each in Concern.objects.all()} == {
        "unkind": ["Ben"],
        "safety": ["Ana"],
    }


def test_an_answer_that_is_refused_still_raises_its_concern(lesson, prompt):
    write(lesson, "Ben", prompt, "First.")
    reply = write(lesson, "Ben", prompt, ABUSE, revision=0)
    assert (reply.code, bool(reply.care), Concern.objects.get().text) == ("stale", True, ABUSE)


def test_a_hidden_answer_leaves_the_projector_stays_hidden_when_edited_and_comes_back(
    lesson, prompt, answer, teacher
):
    saved = answer(lesson, prompt, "Ben", MISSED)
    project(teacher, lesson.id, prompt, answer=saved.pk)
    assert MARK in screen(lesson, teacher, "projector")
    assert send(lesson, lesson.players["Ana"], do="hideanswer", answer=saved.pk).error
    send(lesson, teacher, do="hideanswer", answer=saved.pk)
    answer(lesson, prompt, "Ben", MISSED + " More.", revision=saved.revision)
    shown = others_see(lesson, "Ana")
    stages.end_session(teacher, lesson.id)
    assert MARK not in shown + records_of(lesson, "Ben Sample")
    answers.show_answer(teacher, lesson.id, saved.pk)
    assert MARK in records_of(lesson, "Ben Sample")


def test_a_withheld_answer_is_in_no_draft_note_and_doesnt_come_back_next_week(
    teacher, reach, answer
):
    group = Therapy(teacher).open().start()
    prompt = reach(group, "try")
    answer(group, prompt, "Ana", ABUSE)
    answer(group, prompt, "Ben", "Count to three.")
    notes = " ".join(str(documents.note_sections(note)) for note in group.end().values())
    later = group.again(starts_at=group.session.ends_at).open()
    lobby = screen(later, teacher) + screen(later, later.join("Ana"))
    assert [("Count to three" in each, MARK in each) for each in (notes, lobby)] == [
        (True, False)
    ] * 2
