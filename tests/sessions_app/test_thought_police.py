import msgspec
import pytest
from django.core.exceptions import PermissionDenied

from debrief import leading
from debrief.reports.building import build_report
from games.scripts import Script, replay
from people.refusals import Invalid, Refused
from sessions_app import joining, playing, seating, secrets, stages
from sessions_app.actors import SharedScreen
from sessions_app.log import store
from sessions_app.log.scripting import export_script
from tests.cast import Lesson, Suspects


@pytest.fixture
def table(teacher):
    return Suspects(teacher).open().start()


def gifted(table):
    return [
        name
        for name, seat in table.roles.items()
        if secrets.tell(table.players[name], table.ref, seat)[0].gifted
    ]


def test_a_secret_is_told_only_to_its_own_seat(table):
    table.move("host", "deal")
    assert len(gifted(table)) == 1
    shared = SharedScreen(table.id, table.teacher.pk)
    for actor in (table.teacher, table.players["Ben"], shared):
        with pytest.raises(PermissionDenied):
            secrets.tell(actor, table.ref, "p1")
    joining.remove_device(table.teacher, table.id, table.players["Ana"].device_id)
    assert secrets.tell(shared, table.ref, "p1")


def test_nobody_takes_a_dealt_seat_or_its_name_without_the_facilitator(table):
    table.move("host", "deal")
    dee = table.join("Dee")
    with pytest.raises(PermissionDenied):
        seating.seat(dee, table.ref, dee.participant_id, ["p1"])
    ana = table.players["Ana"]
    joining.remove_device(ana, table.id, ana.device_id)
    with pytest.raises(PermissionDenied):
        secrets.tell(table.join("Ana"), table.ref, "p1")
    seating.seat(table.teacher, table.ref, dee.participant_id, ["p1"])
    assert secrets.tell(dee, table.ref, "p1")


def test_a_live_table_never_takes_a_deal_and_undo_never_crosses_one(table):
    with pytest.raises(Invalid):
        table.move("host", "deal", telepaths=["p1"])
    line = table.move("host", "deal").number
    playing.undo(table.teacher, table.ref, table.move("Ana", "pass").last_move)
    with pytest.raises(Refused):
        playing.undo(table.teacher, table.ref, line)


def test_the_school_edition_keeps_fears_to_its_lists_and_verdicts_for_the_facilitator(table):
    with pytest.raises(Invalid, match="from the lists"):
        table.move("Ana", "card", fear="Something real")
    assert (
        table.move("Ana", "card", name="Gran", fear="Losing my savings").lesson.names["p1"]
        == "Gran"
    )
    dee = table.join("Dee")
    seating.seat(table.teacher, table.ref, dee.participant_id, ["host"])
    table.move("Dee", "deal", by="host")
    table.play_round()
    with pytest.raises(PermissionDenied, match="go-ahead"):
        table.move("Dee", "verdict", by="host", coins=["heads"] * 2)


def test_the_clock_stops_a_game_which_goes_on_next_time_with_its_secret(table, teacher, wait):
    table.move("host", "deal")
    before = gifted(table)
    table.move("Ana", "frame", cast=["p2"], text="First week.")
    wait(1800)
    table.move("Ben", "block", coins=["heads"])
    wait(20)
    assert (table.table.stage, table.table.view().telepaths) == ("debrief", None)
    with pytest.raises(Refused, match="secret"):
        export_script(teacher, table.ref)
    stages.end_session(teacher, table.id)

    later = table.continued().open()
    with pytest.raises(Refused, match="once"):
        table.continued()
    with pytest.raises(Refused, match="later session"):
        leading.reveal(teacher, table.id)
    for name in later.roles:
        later.join(name)
    stages.start_play(teacher, later.id)
    store._cache.clear()
    assert (gifted(later), later.table.view().turns_left) == (before, ("p2", "p3"))
    later.move("Ben", "frame", cast=["p3"], text="Second week.")
    leading.reveal(teacher, later.id)

    scenes = [
        passage.quotes[0].text for passage in build_report(teacher, later.id).tables[0].transcript
    ]
    assert scenes == [
        "Second week.",
        f"{later.table.lesson.names[later.roles[before[0]]]} had the Gift.",
    ]
    script = msgspec.json.decode(
        msgspec.json.encode(export_script(teacher, later.ref)), type=Script
    )
    assert replay(script) == later.table.game.result(later.table.state)


def test_a_reveal_in_the_debrief_rewords_only_the_phases_still_to_come(teacher):
    table = Suspects(teacher, options={"telepaths": "maybe"}).open().start().deal([])
    table.play_round().move("host", "verdict", coins=["tails"] * 4)
    assert "never had the Gift" not in table.debrief().phases[3].prompts[0].at(1).text
    leading.go_to_phase(teacher, table.id, 1)
    reached = table.debrief().phases[1]
    leading.reveal(teacher, table.id)
    assert table.debrief().phases[1] == reached
    assert "accused Dev, who never had the Gift" in table.debrief().phases[3].prompts[0].at(1).text


def test_bills_story_goes_on_with_its_tokens(teacher):
    first = Lesson(teacher).open().start().play_scene()
    tokens = first.table.view().voices
    first.debrief()
    stages.end_session(teacher, first.id)
    later = first.continued().open()
    stages.start_play(teacher, later.id)
    assert (later.table.view().voices, later.table.last_move) == (tokens, None)
    assert later.move("gm", "scene").view().scene.number == 2
