import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from debrief.reports.building import build_report
from debrief.reports.formats import RENDERERS
from debrief.reports.session import session_document
from people.refusals import Invalid, Refused
from sessions_app import moderating, pairing, playing, safety
from sessions_app.log import history
from sessions_app.models import Entry
from tests.cast import Class, screen


@pytest.fixture
def room(teacher):
    return Class(teacher).open().start()


def test_a_pause_stops_one_table_and_signals_the_console_without_saying_who(room, teacher):
    first, second, *_ = room.tables()
    safety.pause_table(room.holder(first, "gm"), first.ref)
    assert Entry.objects.filter(table=first.table_id).values_list(
        "staff", "participant"
    ).last() == (None, None)
    with pytest.raises(Refused, match="paused"):
        room.say(first, "gm", "scene")
    room.say(second, "gm", "scene")
    assert "Table 1 asked to pause" in screen(room, teacher)
    assert "asked to pause" not in screen(room, teacher, "projector")
    with pytest.raises(PermissionDenied):
        safety.resume_table(room.holder(first, "gm"), first.ref)
    safety.resume_table(teacher, first.ref)
    room.say(first, "gm", "scene")


def test_a_student_reaches_only_their_own_table(room):
    first, second, *_ = room.tables()
    room.say(second, "gm", "scene", text="Only for table two.")
    outsider = room.holder(first, "gm")
    assert "Only for table two." in screen(room, room.holder(second, "gm"))
    assert "Only for table two." not in screen(room, outsider, "table", 2)
    assert "Only for table two." not in screen(room, outsider, "console")
    for operation in (safety.pause_table, safety.bookmark, playing.look):
        with pytest.raises(PermissionDenied):
            operation(outsider, second.ref)


def test_typed_words_reach_the_projector_only_while_they_are_shared(room, teacher):
    table = room.tables()[3]
    line = room.say(table, "gm", "scene", text="A rude remark.").last_move
    assert "A rude remark." in screen(room, teacher, "console")
    assert "A rude remark." not in screen(room, teacher, "projector")
    moderating.share_line(teacher, table.ref, line)
    assert "A rude remark." in screen(room, teacher, "projector")
    playing.undo(teacher, table.ref, line)
    assert "A rude remark." not in screen(room, teacher, "projector")


@pytest.mark.parametrize("way", ["hide", "hide in the debrief", "skip line", "skip scene"])
def test_hidden_or_skipped_words_never_come_back(lesson, teacher, way):
    words, ana = "Someone pushed me.", lesson.players["Ana"]
    line = lesson.begin_scene().last_move
    assert words in screen(lesson, ana)
    if way == "hide in the debrief":
        lesson.move("Cy", "object", thought=2, dice=[9])
        lesson.move("gm", "settle")
        assert words in str(lesson.debrief())
    if way.startswith("hide"):
        moderating.hide_line(teacher, lesson.ref, line)
    else:
        safety.skip(ana, lesson.ref, way.split()[1])
    shown = [screen(lesson, ana), screen(lesson, teacher), str(lesson.debrief())]
    report = build_report(teacher, lesson.id)
    shown += [str(report), RENDERERS["csv"](session_document(report)).decode()]
    assert not any(words in text for text in shown)
    assert ("Catch it!" in str(report)) == (way != "skip scene")
    assert words in str(history.read_log(teacher, lesson.ref, with_hidden=True))


def test_passing_and_stepping_out_show_on_the_console_and_in_no_report(lesson, teacher):
    lesson.begin_scene()
    safety.pass_for_now(lesson.players["Cy"], lesson.ref, "hamlet")
    safety.step_out(lesson.players["Ben"], lesson.ref, True)
    console = screen(lesson, teacher, "console")
    assert "Passing" in console
    assert "Stepped out" in console
    assert "Catch it!" not in screen(lesson, lesson.players["Ben"])
    lesson.debrief()
    report = str(build_report(teacher, lesson.id)).lower()
    assert "stepped" not in report
    assert "passing" not in report
    with pytest.raises(PermissionDenied):
        safety.resume_table(lesson.players["Cy"], lesson.ref)


def test_the_console_shows_who_has_been_quiet(lesson, teacher, wait):
    lesson.pace(opening_seconds=0)
    wait(170)
    lesson.begin_scene()
    assert screen(lesson, teacher, "console").count("is-quiet") == 0
    wait(20)
    assert screen(lesson, teacher, "console").count("is-quiet") == 2  # Cy, and Dee with no part


def test_a_message_goes_to_one_table_or_all(room, teacher):
    first, second = (room.holder(table, "gm") for table in room.tables()[:2])
    moderating.send_message(teacher, room.id, "Two more minutes")
    moderating.send_message(teacher, room.id, "Quieter, please", 2)
    assert "Two more minutes" in screen(room, first)
    assert "Quieter, please" not in screen(room, first)
    assert "Quieter, please" in screen(room, second)


def test_a_paired_device_runs_one_session_until_it_is_revoked(room, teacher, browser_of):
    offer = pairing.offer(teacher, room.id)
    phone = browser_of(REMOTE_ADDR="192.0.2.9")
    assert "Table 7" in phone.post("/pair/", {"code": offer.code.lower()}, follow=True).text
    with pytest.raises(Invalid):
        pairing.pair(offer.code, "elsewhere")

    def send(**command):
        command["id"] = command["do"]
        return phone.post("/pair/run/live", command, "application/json").json()

    assert "error" not in send(do="pause")["reply"]
    assert "own computer" in send(do="pair")["reply"]["error"]
    assert phone.get(f"/sessions/{room.id}/log/").status_code == 403
    helper = pairing.identify(phone.cookies["aside_pair"].value)
    pairing.revoke(teacher, room.id, offer.pk)
    assert send(do="resume") == {"stage": "gone"}
    with pytest.raises(Http404):
        playing.look(helper, room.ref)


def test_stepping_out_reaches_the_facilitators_usual_screen_in_every_stage(lobby, teacher):
    safety.step_out(lobby.join("Dee"), lobby.ref, True)
    for advance in (lambda: None, lobby.start, lobby.debrief):
        advance()
        assert "Someone has stepped out" in screen(lobby, teacher)


def test_any_line_can_be_hidden_from_the_log_page_afterwards(lesson, teacher, browser_of):
    line = lesson.begin_scene().last_move
    lesson.debrief()
    url = f"/sessions/{lesson.id}/log/1/{line}/hide/"
    assert url in browser_of(teacher).get(f"/sessions/{lesson.id}/log/").text
    browser_of(teacher).post(url)
    assert "Someone pushed me." not in str(build_report(teacher, lesson.id))
