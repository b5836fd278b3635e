"""Words in a move that screening catches."""

import json
from unittest import mock

import pytest
from django.core.exceptions import PermissionDenied

from debrief.reports.building import build_report
from debrief.reports.session import session_document
from people import organisations
from people.refusals import Invalid
from records.safeguarding import decisions, policy
from sessions_app import attendance, moderating, playing, safety, seating, stages, tabling
from sessions_app.actors import SharedScreen
from sessions_app.log import store
from sessions_app.models import Concern
from tests.cast import Class, Lesson, Suspects, screen
from tests.safeguarding.words import INSULT, MARK, MISSED, REAL, others_see, records_of, send
from web.live import commands


def think(lesson, name, text, move="open", **more):
    data = {"by": lesson.roles[name], "move": move, "text": text}
    return send(lesson, lesson.players[name], do="move", move=data, **more)


@pytest.fixture
def scene(lesson):
    lesson.move("gm", "scene", text="The tray tips.")
    return lesson


@pytest.mark.parametrize(("text", "kind"), [(REAL, "safety"), (INSULT, "unkind")])
def test_the_move_stands_and_the_words_reach_only_the_concern(scene, text, kind):
    think(scene, "Ana", "Catch it!")
    assert think(scene, "Ben", text, "build").care
    scene.move("Cy", "object", thought=2, dice=[9])
    scene.move("gm", "settle")
    scene.move("gm", "consequences", text="A cook hands over a cloth.")
    assert len(scene.table.view().scene.thoughts) == 2
    shown = others_see(scene, "Ana", "Ben", "Cy")
    shown += str(scene.debrief()) + others_see(scene, "Ana", "Cy")
    stages.end_session(scene.teacher, scene.id)
    shown += records_of(scene, "Ben Sample")
    assert "Catch it!" in shown
    assert MARK not in shown
    concern = Concern.objects.get()
    assert (concern.kind, concern.text) == (kind, text)
    assert [student.name for student in concern.authors] == ["Ben Sample"]


def test_a_tablemate_gets_just_what_a_move_with_no_words_gives(wait, scene, rolled_back):
    def after(text):
        with rolled_back():
            think(scene, "Ben", text)
            store.forget(scene.id)
            return screen(scene, scene.players["Ana"])

    assert after(REAL) == after("") != after("Catch it!")


def test_a_report_counts_the_line_and_neither_calls_it_fiction_nor_says_whose(scene):
    line = scene.move("Ben", "open", text=REAL).last_move
    scene.debrief()
    report = build_report(scene.teacher, scene.id)
    assert "1 line or answer was withheld" in str(session_document(report).blocks)
    (table,) = report.tables
    assert line not in [quote.line for passage in table.transcript for quote in passage.quotes]
    assert [(each.text, each.hidden) for each in table.log if each.number == line] == [("", False)]


def test_the_writer_is_told_kindly_even_at_a_retry_and_it_is_one_concern(scene):
    organisations.update_organisation(
        scene.teacher, name="Sample", time_zone="UTC", help_contact="the counsellor in room 12"
    )
    first, again = (think(scene, "Ben", REAL, id="same") for _ in range(2))
    assert "an adult will read it" in first.care.text
    assert "room 12" in first.care.contact
    assert (again, first.care.line, Concern.objects.count()) == (first, None, 1)
    assert think(scene, "Ana", "Catch it!", "build").care is None


def test_an_unkind_line_can_be_reworded_once_it_is_kind_and_only_by_its_writer(scene):
    care, ben = think(scene, "Ben", INSULT).care, scene.players["Ben"]
    assert care.words == {"text": INSULT}

    def reword(actor, text):
        return send(scene, actor, do="reword", line=care.line, words={"text": text})

    assert reword(scene.players["Ana"], "Forged.").error
    assert reword(ben, "Cy is an ugly idiot").care.line == care.line
    assert "idiot" not in others_see(scene, "Ana")
    for _retry in range(2):
        assert reword(ben, "I feel left out.") == commands.Reply(mock.ANY)
    assert "I feel left out." in screen(scene, scene.players["Ana"])
    assert reword(ben, "Now something else.").error
    assert Concern.objects.get().versions == [INSULT, "Cy is an ugly idiot"]


def test_words_about_safety_cannot_be_reworded_away(scene):
    think(scene, "Ben", REAL)
    line = scene.table.last_move
    assert send(scene, scene.players["Ben"], do="reword", line=line, words={"text": "ok"}).error


@pytest.mark.parametrize("why", ["paused", "too long", "too late", "no longer their part"])
def test_a_move_that_is_refused_still_raises_its_concern(scene, why):
    text = REAL + " and so on" * 200 if why == "too long" else REAL
    if why == "paused":
        safety.pause_table(scene.players["Ana"], scene.ref)
    elif why == "too late":
        scene.debrief()
    elif why == "no longer their part":
        seating.seat(scene.teacher, scene.ref, scene.participant("Ben").pk, [])
    reply = think(scene, "Ben", text)
    assert (bool(reply.error), "an adult will read it" in reply.care.text) == (True, True)
    if why == "paused":
        safety.resume_table(scene.teacher, scene.ref)
        assert not think(scene, "Ben", text).error
    assert Concern.objects.get().text == text


def test_so_does_one_sent_to_the_table_that_they_were_just_moved_from(teacher):
    room = Class(teacher, size=10).open().start()
    seat = (table := room.tables()[0]).seats[0]
    writer = room.holder(table, seat)
    tabling.move_to_table(teacher, room.id, writer.participant_id, 2)
    reply = send(room, writer, do="move", table=1, move={"by": seat, "move": "open", "text": REAL})
    assert (bool(reply.error), Concern.objects.get().text) == (True, REAL)


@pytest.mark.parametrize("why", ["hidden", "too late"])
def test_so_does_a_rewording(scene, teacher, why):
    line = think(scene, "Ben", INSULT).care.line
    if why == "hidden":
        decisions.decide(teacher, Concern.objects.get().pk, action="hide")
    else:
        scene.debrief()
    send(scene, scene.players["Ben"], do="reword", line=line, words={"text": REAL})
    assert REAL in Concern.objects.get(kind="safety").text


def test_a_rewording_doesnt_bring_a_line_into_a_skipped_scene(scene, teacher):
    line = think(scene, "Ben", INSULT).care.line
    safety.skip(scene.players["Cy"], scene.ref, "scene")
    send(scene, scene.players["Ben"], do="reword", line=line, words={"text": MISSED})
    stages.end_session(teacher, scene.id)
    assert MARK not in records_of(scene, "Ben Sample")


def test_a_move_in_a_shared_write_is_screened_too(teacher):
    room = Class(teacher, size=10).open().start()
    sent = {
        table.ref.number: (
            room.holder(table, "gm"),
            room.id,
            json.dumps({"id": "1", "do": "move", "table": table.ref.number, "move": move}),
        )
        for table, text in zip(room.tables(), ("Rain.", REAL), strict=True)
        if (move := {"by": "gm", "move": "scene", "text": text})
    }
    assert list(commands.perform_moves(sent)) == [1]
    assert commands.perform(*sent[2]).care
    assert MARK not in screen(room, teacher, "table", 2)


@pytest.mark.parametrize("way", ["scribe", "table mode", "one device per table"])
def test_every_way_to_play_is_screened_and_names_whoever_has_the_part(teacher, way):
    lesson = Lesson(teacher, mode="table" if "device" in way else "each").open()
    lesson.at_one_table().start()  # or Dee might be dealt a share of Ben's part
    actor = {"scribe": teacher, "table mode": SharedScreen(lesson.id, teacher.pk)}.get(way)
    lesson.move("gm", "scene")
    move = {"by": "othello", "move": "open", "text": REAL}
    reply = send(lesson, actor or lesson.players["Ana"], do="move", move=move)
    assert ("adult" in reply.care.text) == (way != "scribe")
    assert MARK not in others_see(lesson, "Ana", "Cy")
    assert [student.name for student in Concern.objects.get().authors] == ["Ben Sample"]


def test_a_character_card_is_screened_as_a_whole_and_an_act_takes_only_listed_measures(teacher):
    game = Suspects(teacher).open().start()
    game.move("Ana", "card", name="Cy", description="is a stupid loser, zebra")
    assert game.table.lesson.names["p1"] != "Cy"
    assert MARK not in others_see(game, "Ben")
    seating.seat(teacher, game.ref, game.participant("Ana").pk, ["p1", "host"])
    with pytest.raises(Invalid):
        playing.make_move(
            game.players["Ana"], game.ref, {"by": "host", "move": "act", "measures": [REAL]}
        )


def test_a_latecomers_name_and_a_new_phrase_apply_at_once(scene, teacher):
    assert think(scene, "Ana", "Zed is a stupid loser").care is None
    attendance.add_latecomers(teacher, scene.id, names="Zed Sample")
    assert think(scene, "Ana", "Zed is a stupid loser!", "build").care
    assert think(scene, "Ben", "Meet at the old quarry", "build").care is None
    policy.set_policy(teacher, safety_phrases=["Old Quarry"], unkind_phrases=[], escalate_minutes=5)
    assert think(scene, "Cy", "meet at the old quarry", "build").care


def test_a_scenarios_own_words_raise_nothing(lesson, teacher):
    policy.set_policy(teacher, safety_phrases=["free chair"], unkind_phrases=[], escalate_minutes=5)
    lesson.move("gm", "scene", text=lesson.session.lesson.scenario.scenes[0].text)
    assert not Concern.objects.exists()
    assert think(lesson, "Ana", "Take the free chair.").care


def test_a_suggested_thought_raises_nothing_but_what_is_added_to_it_may(teacher):
    lesson = Lesson(teacher, scenario="can-you-keep-a-secret").open().start()
    offered = "This is real. An adult needs to know before Saturday."
    lesson.move("gm", "scene")
    assert think(lesson, "Ana", offered).care is None
    assert think(lesson, "Ben", f"{offered} Soon.", "build").care is None
    assert think(lesson, "Cy", f"{offered} {REAL}", "build").care


def test_only_the_facilitator_shows_it_and_can_hide_it_again(scene, teacher):
    line = scene.move("Ben", "open", text=REAL).last_move
    with pytest.raises(PermissionDenied):
        moderating.show_line(scene.players["Ben"], scene.ref, line)
    concern = decisions.decide(teacher, Concern.objects.get().pk, action="show")
    assert concern.closed_at
    assert MARK in screen(scene, scene.players["Ana"])
    decisions.decide(teacher, concern.pk, action="hide")
    assert MARK not in others_see(scene, "Ana")


def test_it_stays_withheld_in_a_later_session_until_it_is_shown_there(teacher):
    first = Suspects(teacher).open().start().deal(["p1"])
    line = first.move("Ana", "frame", cast=["p2"], text=REAL, drive="A loan.").last_move
    stages.end_session(teacher, first.id)
    second = first.continued().open()
    assert (line in store.read(second.ref).caught, MARK in str(second.table.words)) == (True, False)
    for change, shows in ((moderating.show_line, True), (moderating.hide_line, False)) * 2:
        change(teacher, second.ref, line)
        assert [MARK in str(store.read(each.ref).words) for each in (first, second)] == [shows] * 2
