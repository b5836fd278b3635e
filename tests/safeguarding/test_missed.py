"""What holds when screening misses."""

import io
import zipfile

import pytest

from debrief import concerns as answers
from debrief import exporting
from debrief.answering import save_answer
from debrief.review import deciding, submitting
from debrief.typed_words import everything_typed
from people.refusals import Refused
from records.oversight import erasing, requesting
from records.safeguarding import decisions
from sessions_app import moderating, playing, safety, stages
from sessions_app.concerns import lines
from sessions_app.models import Concern
from tests.cast import Lesson, Suspects, screen
from tests.files import FORMATS, pdf_pages, text_of
from tests.safeguarding.words import ABUSE, MARK, MISSED, REAL, file_of, packet_of, records_of, send


def states(lesson):
    sections = everything_typed(lesson.teacher, lesson.id)
    return {each.text: (each.who, each.state) for section in sections for each in section.typed}


def test_a_take_home_sheet_has_only_its_own_students_words(lesson, reach, answer, exported):
    lesson.play_scene()
    prompt = reach(lesson, "try")
    answer(lesson, prompt, "Ana", "Ask first.")
    answer(lesson, prompt, "Ben", "Our table’s idea.", for_table=True)
    save_answer(lesson.teacher, lesson.id, prompt, ["What one of them said."])
    typed = {
        "Ana": ["Catch it!", "Ask first."],
        "Ben": ["Someone pushed me."],
        "Cy": ["Pretend it is not mine."],
        "Dee": [],
        "nobody": ["Our table’s idea.", "What one of them said.", "The tray tips."],
    }
    everything = [text for texts in typed.values() for text in texts]
    for name, page in zip(
        typed, pdf_pages(exported(lesson, "pdf", kind="take_home")), strict=False
    ):
        assert [text for text in everything if text in page] == typed[name]


def test_nor_a_name_that_a_classmate_gave_to_their_part(teacher, exported):
    game = Suspects(teacher).open().start()
    game.move("Ana", "card", name="Zebra")
    game.deal(["p1"]).play_round().debrief()
    assert "Zebra" in text_of("pdf", exported(game, "pdf"))
    assert "Zebra" not in text_of("pdf", exported(game, "pdf", kind="take_home"))


def test_the_page_has_everything_typed_and_ending_leads_to_it(lesson, reach, answer, browser_of):
    teacher, client = lesson.teacher, browser_of(lesson.teacher)
    lesson.begin_scene()
    safety.skip(lesson.players["Ana"], lesson.ref, "line")
    playing.undo(teacher, lesson.ref, lesson.move("Cy", "build", text="Undone.").last_move)
    lesson.move("Cy", "build", text=REAL)
    prompt = reach(lesson, "text")
    answer(lesson, prompt, "Ana", MISSED)
    answer(lesson, prompt, "Ben", ABUSE)
    stages.end_session(teacher, lesson.id)
    url = f"/sessions/{lesson.id}/typed/"
    assert url in client.get(f"/sessions/{lesson.id}/run/").text
    assert url in client.get("/").text
    assert states(lesson) == {
        "The tray tips.": ("Sample teacher", "showing"),
        "Catch it!": ("Ana", "showing"),
        "Someone pushed me.": ("Ben", "hidden"),
        "Undone.": ("Cy", "undone"),
        REAL: ("Cy", "caught"),
        MISSED: ("Ana", "showing"),
        ABUSE: ("Ben", "caught"),
    }
    assert url not in client.get("/").text
    answer(lesson, prompt, "Cy", "A late one.")
    assert url in client.get("/").text


def test_any_line_or_answer_is_hidden_brought_back_or_raised_there(
    lesson, reach, answer, browser_of
):
    line = lesson.begin_scene().last_move
    saved, client = answer(lesson, reach(lesson, "text"), "Ana", MISSED), browser_of(lesson.teacher)
    for which, text in (
        (f"table=1&line={line}", "Someone pushed me."),
        (f"answer={saved.pk}", MISSED),
    ):
        for do, state in (("hide", "hidden"), ("show", "showing"), ("flag", "hidden")):
            for _tap in range(2):
                client.post(f"/sessions/{lesson.id}/typed/?{which}&do={do}")
            assert states(lesson)[text][1] == state
            report = client.get(f"/sessions/{lesson.id}/report/").text
            assert (text in report) == (state == "showing")
    assert {concern.text for concern in Concern.objects.all()} == {"Someone pushed me.", MISSED}


def test_a_line_that_is_brought_back_doesnt_return_to_the_projector(lesson, teacher):
    lesson.move("gm", "scene")
    line = lesson.move("Ben", "open", text=MISSED).last_move
    for change in (moderating.share_line, moderating.hide_line, moderating.show_line):
        change(teacher, lesson.ref, line)
    assert [MARK in screen(lesson, teacher, view) for view in ("table", "projector")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_what_is_hidden_after_approval_is_in_no_zip_old_or_new(
    teacher, reviewer, reach, answer, format
):
    def zipped():
        export = exporting.request_reviewed(reviewer, format=format, status="approved")
        bundle = zipfile.ZipFile(io.BytesIO(file_of(export)))
        return export, text_of(format, bundle.read(bundle.namelist()[0])).lower()

    game = Suspects(teacher).open().start()
    card = game.move("Ana", "card", name="Okapi").last_move
    game.deal(["p1"]).play_round()
    thought = next(line for line, words in game.table.words.items() if "Never." in words.values())
    saved = answer(game, reach(game, "text"), "Ben", MISSED)
    stages.end_session(teacher, game.id)
    deciding.decide(reviewer, submitting.submit(teacher, game.id).pk, approve=True)
    old, before = zipped()
    for line in (card, thought):
        moderating.hide_line(teacher, game.ref, line)
    answers.hide_answer(teacher, game.id, saved.pk)
    with pytest.raises(Refused, match="hidden"):
        exporting.finished_export(reviewer, old.pk)
    after = zipped()[1]
    for words in ("okapi", "never.", MARK):
        assert (words in before, words in after) == (True, False)
    assert "the good chair" in after
    for line in (card, thought):
        moderating.show_line(teacher, game.ref, line)
    answers.show_answer(teacher, game.id, saved.pk)
    assert zipped()[1] == before


def test_an_erasures_preview_shows_no_hidden_line_and_no_unnamed_answer(
    lesson, reach, answer, teacher, admin
):
    lesson.move("gm", "scene", text="Dee waves.")
    moderating.hide_line(
        teacher, lesson.ref, lesson.move("Ben", "open", text="Dee, hidden").last_move
    )
    playing.undo(teacher, lesson.ref, lesson.move("Ben", "build", text="Dee, undone").last_move)
    lesson.move("Ana", "build", text="Dee is a stupid loser")
    answer(lesson, reach(lesson, "text", unnamed=True), "Ben", "Dee, unnamed")
    stages.end_session(teacher, lesson.id)
    request = requesting.open_request(admin, "erasure", name="Dee Sample", requester="A parent")
    plan = erasing.plan(admin, request.pk)
    assert ([mention.text for mention in plan.mentions], plan.private_mentions) == (
        ["Dee waves."],
        5,
    )


def test_on_a_shared_device_a_line_for_nobodys_part_is_on_nobodys_sheet(teacher, exported):
    lesson = Lesson(teacher, names="Ana Sample\nBen Sample", mode="table").open()
    ana = lesson.join("Ana", "romeo")
    stages.start_play(teacher, lesson.id, ["hamlet", "othello", "falstaff"])
    free = next(seat for seat in lesson.table.seats if not lesson.table.players(seat))
    for by, move in (("gm", "scene"), (free, "open"), ("gm", "consequences")):
        assert not send(lesson, ana, do="move", move={"by": by, "move": move, "text": MISSED}).error
    stages.end_session(teacher, lesson.id)
    assert MARK in text_of("pdf", exported(lesson, "pdf"))
    assert MARK not in text_of("pdf", exported(lesson, "pdf", kind="take_home"))


@pytest.mark.parametrize("undone", [False, True])
def test_a_line_raised_as_a_concern_is_not_even_counted_in_a_packet(lesson, teacher, undone):
    lesson.move("gm", "scene", text="The tray tips.")
    line = lesson.move("Ben", "open", text=MISSED).last_move
    if undone:
        playing.undo(teacher, lesson.ref, line)
    stages.end_session(teacher, lesson.id)
    assert (MARK in packet_of(teacher, "Ben Sample")) != undone
    lines.flag(teacher, lesson.ref, line)
    packet = packet_of(teacher, "Ben Sample")
    assert (MARK in packet, "hidden or skipped" in packet) == (False, False)


def test_hiding_from_a_continued_game_reaches_the_first_sessions_records_too(teacher):
    game = Suspects(teacher).open().start()
    card = game.move("Ana", "card", name="Okapi", description=MISSED).last_move
    game.deal(["p1"]).play_round()
    stages.end_session(teacher, game.id)
    assert "Okapi" in packet_of(teacher, "Ana Sample")
    later = game.continued().open()
    for name in ("Ana", "Ben", "Cy"):
        later.join(name)
    stages.start_play(teacher, later.id)
    send(later, later.players["Ben"], do="talk", line=card)
    stages.end_session(teacher, later.id)
    decisions.decide(teacher, Concern.objects.get().pk, action="hide")
    records = records_of(later, "Ana Sample") + records_of(game, "Ana Sample")
    assert (MARK in records, "Okapi" in records) == (False, False)
