"""Students' own controls, and how their calls reach the facilitator."""

import pytest

from records.safeguarding import decisions
from sessions_app import moderating, playing, safety, stages
from sessions_app.actors import SharedScreen
from sessions_app.concerns.talk import TEXT_LIMIT
from sessions_app.log import history
from sessions_app.models import Concern, Entry
from tests.cast import Class, Lesson, screen
from tests.safeguarding.words import MARK, MISSED, REAL, send


@pytest.mark.parametrize("stage", ["waiting", "open", "play", "out", "debrief", "ended"])
def test_a_student_can_ask_to_talk_in_every_stage_and_no_classmate_can_tell(wait, lobby, stage):
    asker = lobby.join("Dee")
    if stage == "waiting":
        asker = lobby.join("Dee")
    if stage in ("open", "waiting"):
        lobby.join("Ana")
    else:
        lobby.start()
    if stage == "out":
        safety.step_out(asker, lobby.ref, True)
    elif stage == "debrief":
        lobby.debrief()
    elif stage == "ended":
        stages.end_session(lobby.teacher, lobby.id)
    assert f'"stage":"{stage}"' in screen(lobby, asker)
    before = screen(lobby, lobby.players["Ana"])
    for _tap in range(2):
        assert "Thank you" in send(lobby, asker, do="talk").care.text
    assert screen(lobby, lobby.players["Ana"]) == before
    assert "read in private" in screen(lobby, lobby.teacher)
    concern = Concern.objects.get()
    assert (concern.kind, str(concern.authors[0])) == ("asked", "Dee")
    assert (concern.topic == "unconfirmed") == (stage == "waiting")


def test_asking_again_after_it_was_closed_opens_it_again(lesson, teacher):
    send(lesson, lesson.players["Ana"], do="talk")
    decisions.decide(teacher, Concern.objects.get().pk, action="close")
    send(lesson, lesson.players["Ana"], do="talk")
    assert "read in private" in screen(lesson, teacher)


def test_a_student_points_to_a_line_that_they_could_read_and_no_other(lesson, teacher, browser_of):
    lesson.move("gm", "scene")
    caught = lesson.move("Cy", "open", text=REAL).last_move
    missed, ana = lesson.move("Ben", "build", text=MISSED).last_move, lesson.players["Ana"]
    assert [(each.line, each.text) for each in send(lesson, ana, do="lines").lines] == [
        (missed, MISSED)
    ]
    for line in (caught, missed):
        send(lesson, ana, do="talk", line=line)
    asked = Concern.objects.filter(kind="asked")
    assert sorted(each.quoted for each in asked) == ["", MISSED]
    client, url = browser_of(teacher), f"/concerns/{asked.get(line=missed).pk}/"
    assert all(each in client.get(url).text for each in (MISSED, "Ana Sample", "Ben Sample"))
    client.post(url, {"action": "hide"})
    assert MARK not in screen(lesson, ana)


def test_on_a_shared_device_they_may_say_who_they_are(teacher):
    lesson = Lesson(teacher, mode="table").open().start()
    send(lesson, lesson.players["Ana"], do="talk")
    send(
        lesson,
        SharedScreen(lesson.id, teacher.pk),
        do="talk",
        at=1,
        participant=lesson.participant("Dee").pk,
    )
    assert sorted(len(concern.authors) for concern in Concern.objects.all()) == [1, 4]


def test_a_request_is_never_lost_to_its_length_or_to_an_undo(lesson, teacher):
    lesson.move("gm", "scene")
    line = lesson.move("Ben", "open", text=MISSED).last_move
    playing.undo(teacher, lesson.ref, line)
    send(lesson, lesson.players["Ana"], do="talk", line=line, text="Ben means it. " * 1000)
    concern = Concern.objects.get()
    assert (concern.quoted, len(concern.text)) == (MISSED, TEXT_LIMIT)


def test_on_a_shared_device_each_message_with_no_name_stands_alone(teacher):
    lesson = Lesson(teacher, mode="table").open().start()
    for text in ("Hello.", MISSED, "Hello."):
        send(lesson, lesson.players["Ana"], do="talk", text=text)
    assert sorted(concern.text for concern in Concern.objects.all()) == ["Hello.", MISSED]


def test_on_their_own_device_they_cannot_ask_as_someone_else(lesson):
    assert send(
        lesson, lesson.players["Ana"], do="talk", participant=lesson.participant("Ben").pk
    ).error


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ({"do": "hold", "held": True}, "Table 1 asked to pause"),
        ({"do": "skip", "what": "line"}, "Table 1 skipped something"),
        ({"do": "stepout", "out": True}, "Someone has stepped out"),
        ({"do": "talk", "text": MISSED}, "read in private"),
    ],
)
def test_every_call_reaches_every_screen_and_a_public_one_says_only_that(
    teacher, browser_of, command, said
):
    room = Class(teacher, size=10).open().start()
    client, locked = browser_of(teacher), SharedScreen(room.id, teacher.pk)
    assert client.get("/signal/").json() == {}
    assert "Check the console" not in screen(room, teacher, "projector")
    send(room, room.holder(room.tables()[0], "gm"), **command)
    for looking in (["console"], ["table", 1], ["table", 2]):
        assert (said in screen(room, teacher, *looking), MARK in screen(room, teacher)) == (
            True,
            False,
        )
    for shown, nudge in (
        (screen(room, teacher, "projector"), "Check the console"),
        (screen(room, locked, "table", 2), "For the facilitator"),
    ):
        assert (nudge in shown, said in shown) == (True, False)
    assert client.get("/signal/").json()["text"]
    assert client.get("/signal/", {"besides": room.id}).json() == {}


def test_one_signal_doesnt_push_another_out_of_view(lesson, teacher):
    ana = lesson.players["Ana"]
    safety.skip(ana, lesson.ref, "line")
    safety.pause_table(ana, lesson.ref)
    safety.resume_table(teacher, lesson.ref)
    assert "skipped something" in screen(lesson, teacher)
    safety.pause_table(ana, lesson.ref)
    moderating.acknowledge(teacher, lesson.ref)
    assert lesson.table.signals == ("pause",)


@pytest.mark.parametrize("what", ["line", "scene"])
def test_two_who_skip_the_same_thing_hide_nothing_else(lesson, what):
    seen = lesson.begin_scene().number
    safety.skip(lesson.players["Ana"], lesson.ref, what, seen=seen)
    if what == "line":
        safety.skip(lesson.players["Cy"], lesson.ref, what)
        lesson.move("Cy", "build", text="An innocent one.")
    else:
        lesson.move("gm", "scene", text="An innocent one.")
    safety.skip(lesson.players["Cy"], lesson.ref, what, seen=seen)
    showing = str(lesson.table.words)
    assert ("An innocent one." in showing, "pushed me" in showing) == (True, False)
    assert ("Catch it!" in showing, lesson.table.view().scene.open) == (what == "line", True)


def test_in_the_debrief_a_student_can_skip_one_quoted_line(lesson, reach):
    reach(lesson.play_scene(), "text")
    ana = lesson.players["Ana"]
    *_others, last = quoted = send(lesson, ana, do="lines").lines
    assert len(quoted) > 1
    send(lesson, ana, do="skip", what="line", seen=last.line)
    assert lesson.table.hidden == {last.line}


def test_a_pass_in_turn_has_no_author(teacher):
    lesson = Lesson(teacher, options={"turn_order": "round"}).open().start()
    lesson.move("gm", "scene")
    lesson.move("Ana", "open")
    safety.pass_for_now(lesson.players["Ben"], lesson.ref, "othello")
    assert Entry.objects.filter(move="pass").values_list("staff", "participant").get() == (
        None,
        None,
    )
    assert history.read_log(teacher, lesson.ref)[-1].entered_by == "The table"
