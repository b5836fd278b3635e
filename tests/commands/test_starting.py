from sessions_app import tabling
from tests.cast import Class
from tests.safeguarding.words import send


def places(room):
    return dict(room.session.participants.values_list("pk", "table__number"))


def test_start_takes_attendance_as_ticked_and_moves_nobody_else(teacher):
    room = Class(teacher, 12).open()
    ticked, unticked = room.participant("Student0").pk, room.participant("Student1").pk
    tabling.regroup(teacher, room.id, absent=[unticked])
    before = places(room)
    assert not send(room, teacher, do="start", absent=[ticked]).error
    after = places(room)
    assert [person.pk for person in room.session.participants.filter(absent=True)] == [ticked]
    assert {pk for pk in after if after[pk] != before[pk]} == {ticked, unticked}
    assert room.participant("Student1").arrived_at is None
    assert room.participant("Student1").seats.exists()


def test_a_screen_with_no_register_leaves_attendance_alone(teacher):
    room = Class(teacher, 12).open()
    tabling.regroup(teacher, room.id, absent=[room.participant("Student0").pk])
    assert not send(room, teacher, do="start").error
    assert room.participant("Student0").absent


def test_a_refused_start_changes_no_attendance(lobby, teacher):
    assert send(
        lobby, teacher, do="start", roles=["nobody"], absent=[lobby.participant("Dee").pk]
    ).error
    assert not lobby.participant("Dee").absent
