import pytest

from sessions_app import attendance, joining, secrets, stages
from sessions_app.models import Device
from tests.cast import Class, Lesson, Suspects, screen


def mark(lesson, name, *in_turn):
    for now in in_turn:
        attendance.mark(lesson.teacher, lesson.id, lesson.participant(name).pk, now)


def places(lesson):
    return {
        person.name: (person.table_id, {seat.role for seat in person.seats.all()})
        for person in lesson.session.participants.all()
    }


@pytest.mark.parametrize("slip", ["absent", "left"])
@pytest.mark.parametrize("started", [False, True])
def test_everyone_gets_back_their_table_part_and_phone(teacher, later, slip, started):
    room = Class(teacher, size=9).open()
    for person in room.session.participants.all():
        room.join(person.name)
    if started:
        stages.start_play(teacher, room.id)
    before = places(room)
    for name in before:
        mark(room, name, slip)
        assert '"waiting"' in screen(room, joining.identify(room.keys[name]))
        mark(room, name, "here")
        assert '"waiting"' not in screen(room, room.players[name])
        assert places(room) == before


def test_two_who_come_back_in_the_other_order_keep_their_own_secrets(teacher):
    game = Suspects(teacher).open().start().deal(["p1"])
    for name, now in (("Ana", "absent"), ("Ben", "absent"), ("Ben", "here"), ("Ana", "here")):
        mark(game, name, now)
    seen = [secrets.may_see(game.players[name], game.table) for name in ("Ana", "Ben")]
    assert seen == [["p1"], ["p2"]]


def test_a_latecomer_is_handed_nobodys_secret(teacher):
    game = Suspects(teacher).open()
    mark(game, "Dee", "absent")
    game.start().deal(["p1"])
    dee = game.join("Dee")
    joining.admit(teacher, game.id, dee.device_id)
    assert (game.participant("Dee").table.number, secrets.may_see(dee, game.table)) == (1, [])


def test_a_phone_stays_out_if_another_has_asked_for_the_name(lesson):
    first = lesson.players["Ana"]
    mark(lesson, "Ana", "absent")
    second = lesson.join("Ana")
    mark(lesson, "Ana", "here")
    statuses = [Device.objects.get(pk=each.device_id).status for each in (first, second)]
    assert statuses == ["removed", "waiting"]


@pytest.mark.parametrize(
    ("name", "noticed_after", "now", "minutes"),
    [
        ("Dee", 1, "here", 30),
        ("Ana", 8, "here", 22),
        ("Dee", 8, "here", 12),
        ("Dee", 8, "all_along", 30),
    ],
)
def test_what_absent_and_then_here_costs(teacher, later, name, noticed_after, now, minutes):
    """Ana's phone shows that she had come. Nothing shows that Dee had."""
    lesson = Lesson(teacher).open().start()
    later(minutes=10)
    mark(lesson, name, "absent")
    later(minutes=noticed_after)
    mark(lesson, name, now)
    later(minutes=20 - noticed_after)
    stages.end_session(teacher, lesson.id)
    assert lesson.participant(name).student.attendance.get().minutes == minutes
