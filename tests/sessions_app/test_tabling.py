from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debrief.reports.building import build_report
from people import groups
from people.refusals import Invalid
from sessions_app import attendance, joining, stages, tabling
from sessions_app.balancing import balanced
from tests.cast import Class, Lesson


@given(st.integers(6, 40), st.data(), st.integers())
def test_tables_differ_by_one_at_most_and_keep_pairs_apart(size, data, seed):
    people, count = list(range(size)), data.draw(st.integers(2, size // 3))
    order = data.draw(st.permutations(people))
    apart = {frozenset(order[at : at + 2]) for at in range(0, size - 1, 2)}
    tables = balanced(people, count, apart, Random(seed))
    assert sorted(person for table in tables for person in table) == people
    assert max(map(len, tables)) - min(map(len, tables)) <= 1
    assert not any(pair <= set(table) for pair in apart for table in tables)


@pytest.mark.parametrize("scenario", ["a-seat-at-lunch", "the-family"])
@pytest.mark.parametrize(("mode", "count"), [("each", 7), ("table", 7), ("screen", 1)])
def test_a_class_is_ready_to_play_as_soon_as_it_is_opened(teacher, scenario, mode, count):
    room = Class(teacher, scenario=scenario, mode=mode).open()
    stages.start_play(teacher, room.id)
    tables = room.tables()
    assert len(tables) == count
    assert len({holder.participant_id for table in tables for holder in table.holders}) == 31
    assert all(bool(table.players(table.game.host)) == (count > 1) for table in tables)


def test_a_tables_one_device_plays_for_everyone_there(teacher):
    room = Class(teacher, mode="table").open()
    table = room.tables()[2]
    scribe = table.holders[0].name
    room.join(scribe)
    stages.start_play(teacher, room.id)
    room.ref = table.ref
    room.move(scribe, "scene", by="gm")
    assert room.move(scribe, "open", by=table.holders[1].role).view().scene.thoughts


def test_a_manual_move_may_break_a_rule_and_the_facilitator_is_told(teacher):
    room = Class(teacher)
    one, other = room.group.students.all()[:2]
    groups.keep_apart(teacher, room.group.pk, one=one.pk, other=other.pk)
    room.open()
    first, second = (room.participant(student.preferred_name) for student in (one, other))
    assert not tabling.seated_together(room.session, attendance.roll_call(teacher, room.id))
    tabling.move_to_table(teacher, room.id, second.pk, first.table.number)
    assert tabling.seated_together(room.session, attendance.roll_call(teacher, room.id))
    with pytest.raises(Invalid, match="from 1 to 10 tables"):
        tabling.regroup(teacher, room.id, tables=11)


def test_one_student_leaves_on_their_turn_and_another_arrives_in_lap_two(teacher):
    lesson = Lesson(teacher, options={"turn_order": "round"}).open()
    attendance.mark(teacher, lesson.id, lesson.participant("Dee").pk, "absent")
    lesson.start().move("gm", "scene")
    lesson.move("Ana", "open")
    assert lesson.table.view().turn == "othello"
    attendance.mark(teacher, lesson.id, lesson.participant("Ben").pk, "left")
    lesson.move("othello", "pass")
    assert lesson.move("Cy", "build").view().lap == 2

    dee = lesson.join("Dee")
    joining.admit(teacher, lesson.id, dee.device_id)
    lesson.move("Ana", "pass")
    lesson.move("Dee", "build", by="othello", text="I have just got here.")
    lesson.debrief()
    people = {person.name: person for person in build_report(teacher, lesson.id).people}
    assert people["Ben"].attendance.startswith("Left at")
    assert people["Dee"].attendance.startswith("Arrived at")
    assert (people["Dee"].roles, people["Dee"].moves) == ("Othello", 1)


def test_a_table_whose_host_leaves_gets_another(teacher):
    room = Class(teacher).open()
    stages.start_play(teacher, room.id)
    (host,) = room.table.players("gm")
    attendance.mark(teacher, room.id, room.participant(host).pk, "left")
    assert len(set(room.table.players("gm")) - {host}) == 1


def test_150_students_join_from_one_address_though_20_mistype(teacher, browser_of):
    rooms = [Class(teacher, size=30).open() for _ in range(5)]
    for _ in range(20):
        assert "No session has that code" in browser_of().post("/join/", {"code": "XXXXXX"}).text
    for room in rooms:
        for person in room.session.participants.all():
            joined = browser_of().post(f"/join/{room.session.code}/", {"participant": person.pk})
            assert joined.url == "/play/#joined"
        assert sum(len(table.devices) for table in room.tables()) == 30
    guesses = [browser_of().post("/join/", {"code": "XXXXXX"}).text for _ in range(81)]
    assert "too many tries" in guesses[-1]


def test_someone_who_is_moved_keeps_the_moves_made_for_their_old_part(teacher, wait):
    room = Class(teacher, size=10, mode="table").open().start()
    table = room.tables()[0]
    mover = next(holder for holder in table.holders if holder.role != "gm")
    room.say(table, "gm", "scene")
    room.say(table, mover.role, "open")
    wait(10)
    tabling.move_to_table(teacher, room.id, mover.participant_id, 2)
    room.debrief()
    person = next(p for p in build_report(teacher, room.id).people if p.name == mover.name)
    assert (person.table, person.moves) == (2, 1)
    assert person.roles.startswith(table.lesson.names[mover.role])


def test_play_starts_with_no_empty_table_and_a_host_who_has_a_device(teacher):
    room = Class(teacher, size=15).open()
    for holder in room.table.holders:
        tabling.move_to_table(teacher, room.id, holder.participant_id, 2)
    joined = next(holder.name for holder in room.tables()[1].holders if holder.role != "gm")
    room.join(joined)
    stages.start_play(teacher, room.id)
    assert [table.number for table in room.session.tables.all()] == [2, 3]
    assert joined in room.tables()[1].players("gm")
