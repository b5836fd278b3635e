"""An answer keeps the question that its writer saw, wherever it is read."""

import json
import random
import re

import pytest

from debrief import answering, concerns, leading
from debrief.answering import save_answer
from debrief.frameworks import authoring
from debrief.projecting import project
from debrief.reports.session import report_for, session_document
from debrief.review import redaction, submitting
from debrief.typed_words import everything_typed
from people.refusals import Refused
from records import drafting
from records.safeguarding.concerns import context_of
from sessions_app import moderating, stages, tabling
from sessions_app.content.authoring import portable
from sessions_app.models import Concern
from tests.cast import Class, Lesson, Suspects, Therapy, screen
from tests.files import csv_rows, sheet_rows, text_of
from tests.records.test_erasure import erase
from tests.safeguarding.words import ABUSE, packet_of

PLAIN = "What did Bill expect to happen, and what really did?"
FIRST = "Here is Bill’s plan from scene 1, and what really happened. Where did the two part ways?"


@pytest.fixture
def prompt(lesson, reach):
    return reach(lesson.play_scene(), "text")


@pytest.fixture
def room(teacher):
    """Two tables, each with thoughts of its own."""
    room = Class(teacher, size=10).open().start()
    for table in room.tables():
        number = table.ref.number
        room.say(table, "gm", "scene", text=f"The scene at {number}.")
        for count, seat in enumerate(table.seats[number - 1 : number + 1]):
            room.say(table, seat, "build" if count else "open", text=f"Thought {number}.{count}")
    return room


def swap(lesson, prompt, seen, table=1):
    ref = lesson.ref._replace(number=table)
    leading.set_moment(lesson.teacher, ref, prompt, seen(lesson, prompt).at(table).others[0])
    return seen(lesson, prompt).at(table)


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), " ".join(text.split()))


def test_after_a_swap_every_file_gives_each_answer_its_own_question(
    lesson, prompt, answer, seen, exported
):
    answer(lesson, prompt, "Ana", "Before the swap.")
    second = swap(lesson, prompt, seen).text
    answer(lesson, prompt, "Ana", "After the swap.")
    stages.end_session(lesson.teacher, lesson.id)
    wanted = {"Before the swap.": FIRST, "After the swap.": second}

    rows = [row for row in csv_rows(exported(lesson, "csv")) if row["part"] == "debrief"]
    for each in (rows, sheet_rows(exported(lesson, "xlsx"), "Debrief")):
        assert {row["text"]: row["prompt"] for row in each} == wanted
    given = json.loads(exported(lesson, "json"))["phases"][-1]["prompts"][0]["answers"]
    assert {each["text"]: each["question"] for each in given} == wanted
    sections = everything_typed(lesson.teacher, lesson.id)
    assert {t.text: s.title for s in sections for t in s.typed if t.answer} == wanted
    report = text_of("pdf", exported(lesson, "pdf"))
    assert in_order(report, second, "After the swap.", f"earlier: {FIRST}", "Before the swap.")
    sheet = " ".join(text_of("pdf", exported(lesson, "pdf", kind="take_home")).split())
    packet = packet_of(lesson.teacher, "Ana Sample")
    for text, question in wanted.items():
        assert f"{question} {text}" in sheet
    assert in_order(packet, FIRST, "Before the swap.", second, "After the swap.")
    assert PLAIN not in report + sheet + packet


def test_the_screens_show_an_answer_with_its_own_question(lesson, prompt, answer, seen):
    chosen = answer(lesson, prompt, "Ana", "Before the swap.").pk
    save_answer(lesson.teacher, lesson.id, prompt, ["The room agreed."])
    second = swap(lesson, prompt, seen).text
    assert in_order(screen(lesson, lesson.players["Ana"]), FIRST, "Before the swap.", second)
    assert FIRST not in screen(lesson, lesson.players["Ben"])
    console = screen(lesson, lesson.teacher)
    assert in_order(console, f"earlier: {FIRST}", "The room agreed.", f"now: {second}")
    assert in_order(console, "0 of 4 have answered", f"Asked earlier: {FIRST}", "Before the swap.")
    project(lesson.teacher, lesson.id, prompt, answer=chosen)
    shown = screen(lesson, lesson.teacher, "projector")
    assert (FIRST in shown, second in shown, PLAIN in shown) == (True, False, False)


def test_words_that_arrive_after_a_swap_go_to_the_question_on_their_screen(
    lesson, prompt, answer, seen
):
    key = seen(lesson, prompt, "Ana").at(1).key
    swap(lesson, prompt, seen)
    answer(lesson, prompt, "Ana", "Typed offline.", asked=key, revision=0)
    answer(lesson, prompt, "Ana", "Typed offline, and finished.", asked=key, revision=1)
    assert [(a.question, a.text) for a in seen(lesson, prompt).answers] == [
        (FIRST, "Typed offline, and finished.")
    ]


def test_swapping_back_brings_the_answer_back_into_the_box(lesson, prompt, answer, seen):
    first = seen(lesson, prompt).at(1)
    answer(lesson, prompt, "Ana", "Still mine.")
    swap(lesson, prompt, seen)
    leading.set_moment(lesson.teacher, lesson.ref, prompt, first.moment)
    mine = seen(lesson, prompt, "Ana")
    assert (mine.earlier, mine.answer_of("own", first.key).text) == ([], "Still mine.")


def test_a_question_that_was_never_theirs_is_refused_and_the_words_are_screened(
    room, reach, answer, seen
):
    prompt, name = reach(room, "text"), room.tables()[0].holders[0].name
    for key in (seen(room, prompt).at(2).key, "1-thought-900-901", "nonsense\x00"):
        with pytest.raises(Refused, match="your table"):
            answer(room, prompt, name, ABUSE, asked=key)
    assert (seen(room, prompt).answers, Concern.objects.count()) == ([], 1)


def test_a_student_who_is_moved_leaves_their_answer_with_its_table(room, reach, answer, seen):
    prompt, holder = reach(room, "text"), room.tables()[0].holders[1]
    first, second = seen(room, prompt).askings
    answer(room, prompt, holder.name, "At the first.")
    tabling.move_to_table(room.teacher, room.id, holder.participant_id, 2)
    answer(room, prompt, holder.name, "At the second.")
    answer(room, prompt, holder.name, "At the first, finished.", asked=first.key)
    assert [(a.table, a.question, a.text) for a in seen(room, prompt).answers] == [
        (1, first.text, "At the first, finished."),
        (2, second.text, "At the second."),
    ]
    assert (first.text != second.text, seen(room, prompt).count) == (True, 1)


def test_an_answer_to_the_plain_question_is_not_printed_under_another_tables(
    room, reach, answer, exported
):
    prompt = reach(room, "text")
    leading.set_moment(room.teacher, room.ref, prompt, None)
    answer(room, prompt, room.tables()[0].holders[0].name, "With no moment.")
    debrief = text_of("pdf", exported(room, "pdf")).partition("Framework:")[2]
    assert in_order(debrief, PLAIN, "With no moment.", "Table 2 · In scene")


def test_hiding_a_line_takes_its_words_out_of_the_question_and_leaves_the_rest(
    lesson, prompt, answer, seen, exported
):
    answer(lesson, prompt, "Ana", "Before it was hidden.")
    quoted = seen(lesson, prompt).at(1).quotes[2]
    moderating.hide_line(lesson.teacher, lesson.ref, quoted.line)
    answer(lesson, prompt, "Ben", "After it was hidden.")
    assert [each.question for each in seen(lesson, prompt).answers] == [FIRST, PLAIN]
    report = text_of("pdf", exported(lesson, "pdf"))
    assert in_order(report, FIRST, "quoted are withheld", "Before it was hidden.")
    screens = [screen(lesson, actor) for actor in (lesson.teacher, lesson.players["Ana"])]
    assert quoted.text not in str([report, exported(lesson, "json"), screens])
    moderating.show_line(lesson.teacher, lesson.ref, quoted.line)
    assert [each.question for each in seen(lesson, prompt).answers] == [FIRST, PLAIN]
    assert quoted in seen(lesson, prompt).at(1).quotes


def test_a_line_hidden_after_review_leaves_an_earlier_question_too(lesson, prompt, answer, seen):
    answer(lesson, prompt, "Ana", "Before the swap.")
    quoted = seen(lesson, prompt).at(1).quotes[2]
    swap(lesson, prompt, seen)
    stages.end_session(lesson.teacher, lesson.id)
    revision = submitting.submit(lesson.teacher, lesson.id)
    moderating.hide_line(lesson.teacher, lesson.ref, quoted.line)
    pinned = str(redaction.readable(revision))
    assert (quoted.text in pinned, FIRST in pinned) == (False, True)


def test_a_name_that_a_student_typed_can_be_hidden_and_is_on_no_classmates_sheet(
    teacher, reach, answer, seen, exported
):
    game = Suspects(teacher).open().start()
    line = game.move("Ben", "card", name="Zebedee").last_move
    prompt = reach(game.deal(["p1"]).play_round(), "text")
    answer(game, prompt, "Ana", "Too polite.")
    assert "what Zebedee was" in seen(game, prompt).answers[0].question
    sheet = text_of("pdf", exported(game, "pdf", kind="take_home"))
    assert ("what Carol was" in sheet, "Zebedee" in sheet) == (True, False)
    moderating.hide_line(teacher, game.ref, line)
    assert "what Carol was" in seen(game, prompt).answers[0].question
    assert "Zebedee" not in str(session_document(report_for(teacher, game.id)))


def test_erasing_a_student_takes_their_words_and_name_out_of_an_earlier_question(
    teacher, reach, answer, seen
):
    game = Suspects(teacher).open().start()
    game.move("Ben", "card", name="Ben")
    prompt = reach(game.deal(["p1"]).play_round(), "text")
    answer(game, prompt, "Ana", "Too polite.")
    swap(game, prompt, seen)
    stages.end_session(teacher, game.id)
    assert in_order(str(seen(game, prompt).earlier), "what Ben was", "Never.")
    erase(teacher, "Ben Sample")
    assert "what Carol was" in seen(game, prompt).answers[0].question
    assert not re.search(r"\bBen\b|Never\.", str(report_for(teacher, game.id)))


def test_a_note_and_a_concern_give_the_question_as_it_was_asked(teacher, reach, answer, seen):
    group = Therapy(teacher).open().start().play_scene()
    prompt = reach(group, "text")
    answer(group, prompt, "Ana", "At the tray.")
    answer(group, prompt, "Ben", ABUSE)
    second = swap(group, prompt, seen).text
    answer(group, prompt, "Ben", ABUSE)
    assert {context_of(each).question for each in Concern.objects.all()} == {FIRST, second}
    lines = [
        line for section in drafting.draft_of(group.end()["Ana"]).sections for line in section.lines
    ]
    assert f"{FIRST} “At the tray.”" in lines


def test_totals_say_when_they_include_an_earlier_question(lesson, reach, seen):
    traps = reach(lesson.play_scene(), "traps")
    answering.save_hands(lesson.teacher, lesson.id, traps, [2] + [0] * 10)
    first = seen(lesson, traps).at(1)
    assert seen(lesson, traps).common == first.text
    swap(lesson, traps, seen)
    assert [each.key for each in seen(lesson, traps).earlier] == [first.key]
    assert "include answers to an earlier question" in screen(lesson, lesson.teacher)


def test_a_show_of_hands_stays_with_its_question(lesson, teacher, reach, seen, exported):
    traps = reach(lesson.play_scene(), "traps")
    first, label = seen(lesson, traps).at(1), seen(lesson, traps).tally[0].label
    answering.save_hands(teacher, lesson.id, traps, [2] + [0] * 10)
    second = swap(lesson, traps, seen)
    answering.save_hands(teacher, lesson.id, traps, [1, 1] + [0] * 9)
    answering.save_hands(teacher, lesson.id, traps, [3] + [0] * 10, first.key)  # it came late
    with pytest.raises(Refused, match="wasn’t asked"):
        answering.save_hands(teacher, lesson.id, traps, [4] + [0] * 10, "1-nothing")

    assert "include answers to an earlier question" not in screen(lesson, teacher)
    rows = [row for row in csv_rows(exported(lesson, "csv")) if row["part"] == "tallies"]
    assert [(row["prompt"], row["number"]) for row in rows if label in row["label"]] == [
        (second.text, "1"),
        (first.text, "3"),
    ]
    assert f"not in the totals. {label}: 3" in text_of("pdf", exported(lesson, "pdf"))


def test_an_unnamed_question_is_the_same_at_every_table(room, reach, answer, seen):
    prompt = reach(room, "text", unnamed=True)
    names = [holder.name for table in room.tables() for holder in table.holders[1:3]]
    asked = {seen(room, prompt, name).at(None).text for name in names}
    for name in names:
        answer(room, prompt, name, "On the bus.")
    leading.collect(room.teacher, room.id, prompt)
    assert {(a.question, a.asked, a.table) for a in seen(room, prompt).answers} == {
        (*asked, "", None)
    }


def test_a_swap_does_not_tell_which_unnamed_answer_came_first(
    lesson, reach, answer, seen, rolled_back
):
    prompt = reach(lesson.play_scene(), "text", unnamed=True)

    def read(first, *others):
        with rolled_back():
            answer(lesson, prompt, "Ana", first)
            swap(lesson, prompt, seen)
            for name, text in zip(("Ben", "Cy"), others, strict=True):
                answer(lesson, prompt, name, text)
            leading.collect(lesson.teacher, lesson.id, prompt)
            concerns.hide_answer(lesson.teacher, lesson.id, seen(lesson, prompt).answers[0].id)
            return re.sub(r"UUID\(.*?\)", "", str(seen(lesson, prompt)))

    assert read("Bus.", "Home.", "Park.") == read("Park.", "Bus.", "Home.")


@pytest.mark.parametrize("seed", range(3))
def test_no_run_of_swaps_moves_and_hidings_changes_an_answers_question(
    room, reach, answer, seen, seed
):
    chance, prompt, asked = random.Random(seed), reach(room, "text"), {}
    for step in range(25):
        name, table = chance.choice(sorted(room.players)), chance.choice(room.tables())
        asking, line = seen(room, prompt).at(table.ref.number), chance.choice(sorted(table.words))
        match chance.randrange(4):
            case 0:
                moment = chance.choice([None, *asking.others])
                leading.set_moment(room.teacher, table.ref, prompt, moment)
            case 1:
                person = room.players[name].participant_id
                tabling.move_to_table(room.teacher, room.id, person, table.ref.number)
            case 2:
                change = moderating.show_line if line in table.hidden else moderating.hide_line
                change(room.teacher, table.ref, line)
        on_screen = seen(room, prompt, name).at(None).text
        saved = answer(room, prompt, name, f"Answer {step}.")
        assert asked.setdefault(saved.pk, on_screen) == on_screen
        assert {each.id: each.question for each in seen(room, prompt).answers} == asked


def test_a_reworded_question_is_what_phones_show_with_its_moment(teacher, reach, seen):
    own = authoring.copy_framework(teacher, "six-phases")
    data = json.loads(json.dumps(portable(own)).replace(PLAIN, "What surprised Bill?"))
    data["phases"][2]["questions"][0]["text"] = "What was that voice for?"
    data["phases"][2]["questions"][0]["moments"]["stayed"] = "Why did {voice} win?"
    authoring.edit_framework(teacher, own.id, data)
    lesson = Lesson(teacher, lead="Sam", pronouns="they")
    authoring.choose(teacher, lesson.id, framework=own.id)
    prompt = reach(lesson.open().start().play_scene(), "text")
    asking = seen(lesson, prompt, "Ana").at(1)
    assert (asking.text, bool(asking.quotes)) == ("What surprised Sam?", True)
    assert seen(lesson, prompt + 1).at(1).text == "Why did Othello win?"
    assert seen(lesson, prompt + 2).at(1).text.startswith("Does this thought of")
