import pytest

from sessions_app.log import store
from tests.cast import Class, screen
from tests.safeguarding.words import send


@pytest.fixture
def hosted(teacher):
    """A table with a student game master, who covers for a player who has stepped out."""
    room = Class(teacher, 10).open().start()
    table = room.tables()[0]
    send(room, room.holder(table, table.seats[0]), do="stepout", out=True, table=table.ref.number)
    room.say(table, "gm", "scene")
    return room, store.read(table.ref)


def test_a_game_masters_pass_calls_the_facilitator_and_passes_for_nobody_else(hosted, teacher):
    room, before = hosted
    reply = send(room, room.holder(before, "gm"), do="pass", table=before.ref.number)
    after = store.read(before.ref)
    assert "facilitator has been asked" in reply.notice
    assert (after.passing, after.last_move) == (frozenset(), before.last_move)
    assert f"Whoever runs table {before.ref.number} has passed" in screen(room, teacher)


def test_a_player_passes_for_their_own_part(hosted):
    room, table = hosted
    reply = send(room, room.holder(table, table.seats[1]), do="pass", table=table.ref.number)
    assert reply.notice.startswith("You’ve passed")
    assert store.read(table.ref).passing == {table.seats[1]}


def test_someone_with_no_part_is_not_told_that_they_passed(lesson):
    dee = lesson.join("Dee")
    reply = send(lesson, dee, do="pass")
    assert (reply.code, reply.notice) == ("no_part", None)


def test_a_shared_screen_says_who_passed_or_asks(lesson, teacher):
    assert send(lesson, teacher, do="pass", seat=None).error.startswith("Tap the name")
    assert send(lesson, teacher, do="pass", seat="romeo").notice.startswith("Romeo has passed")
