import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.http import Http404

from people.refusals import Invalid, Refused
from sessions_app import clock, fanout, joining, playing, stages
from sessions_app.log import store
from sessions_app.log.history import read_log
from sessions_app.models import Entry
from tests.cast import Lesson


def texts(table):
    return [thought.text for thought in table.view().scene.thoughts]


def test_events_name_seats_and_words_sit_apart(lesson):
    lesson.begin_scene()
    entry = Entry.objects.last()
    assert entry.events == [{"event": "thought_added", "by": "othello", "kind": "build"}]
    assert (entry.words, entry.participant.name) == ({"text": "Someone pushed me."}, "Ben")


def test_the_log_alone_rebuilds_the_table(lesson):
    lesson.play_scene().begin_scene()
    playing.undo(lesson.teacher, lesson.ref, lesson.table.last_move)
    before = lesson.move("Cy", "challenge", text="Run.")
    store._cache.clear()
    assert lesson.table == before


def test_a_move_is_one_query(lesson, django_assert_num_queries):
    lesson.begin_scene()
    with django_assert_num_queries(1):
        lesson.move("Cy", "build")


def test_screens_hear_of_a_move_only_once_it_is_on_disk(lesson, monkeypatch):
    def count_from_another_connection(change):
        with ThreadPoolExecutor() as pool:
            seen.append(pool.submit(lambda: (lesson.lines, connection.close())[0]).result())

    seen, before = [], lesson.lines
    monkeypatch.setattr(fanout, "_listeners", [count_from_another_connection])
    lesson.move("gm", "scene")
    clock.pause(lesson.teacher, lesson.id)
    assert seen == [before + 1, before + 2, before + 2]


def test_a_move_that_rolls_back_leaves_nothing_in_the_cache(lesson):
    with transaction.atomic():
        lesson.move("gm", "scene")
        transaction.set_rollback(True)
    assert lesson.table.view().scene is None


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"move": "open"}, "Someone else gave the first thought"),
        ({"move": "build", "text": "x" * 1001}, "shorten it to 1,000"),
        ({"move": "build", "text": 7}, "couldn’t read that move"),
        ({"move": "build", "colour": "red"}, "couldn’t read that move"),
        ({"move": "dance"}, "couldn’t read that move"),
        ({"move": "build", "context": {"scene": 1}}, "The scene changed"),
        ({"move": "no", "dice": [13]}, "from 2 to 12"),
    ],
)
def test_a_bad_move_gets_a_sentence_and_changes_nothing(lesson, fields, sentence):
    before = lesson.begin_scene()
    with pytest.raises(Refused, match=sentence):
        lesson.move("Cy", **fields)
    assert lesson.table == before


def test_students_play_only_their_own_voice(lesson, stranger):
    lesson.begin_scene()
    for by in ("hamlet", "gm", "clock"):
        with pytest.raises(PermissionDenied):
            lesson.move("Ana", "build", by=by)
    outsider = Lesson(stranger).open().join("Ana", "romeo")
    for actor in (stranger, outsider):
        with pytest.raises(Http404):
            playing.make_move(actor, lesson.ref, {"by": "romeo", "move": "build"})


def test_with_server_dice_nobody_chooses_a_roll(lesson):
    lesson.pace(real_dice=False)
    lesson.begin_scene()
    with pytest.raises(Invalid, match="Aside rolls the dice"):
        lesson.move("Cy", "no", dice=[12])
    (roll,) = lesson.move("Cy", "no").view().contest.rolls
    assert roll.total == sum(roll.faces)


def test_a_stale_cache_neither_accepts_nor_refuses_wrongly(lesson):
    """Another process has its own cache, which is what putting an old snapshot back imitates."""
    running = lesson.begin_scene()
    clock.pause(lesson.teacher, lesson.id)
    paused = lesson.table
    store._cache[lesson.ref] = running
    with pytest.raises(Refused, match="paused"):
        lesson.move("Cy", "build")
    clock.resume(lesson.teacher, lesson.id)
    store._cache[lesson.ref] = paused
    seated = lesson.move("Cy", "build")
    joining.remove_device(lesson.teacher, lesson.id, lesson.players["Cy"].device_id)
    store._cache[lesson.ref] = seated
    with pytest.raises(PermissionDenied):
        lesson.move("Cy", "build")


def test_a_retry_is_harmless_even_when_the_move_is_no_longer_legal(lesson):
    lesson.move("gm", "scene")
    lesson.move("Ana", "open", "first", text="Go.")
    lesson.move("Ben", "build", "second", text="Stay.")
    lesson.move("Ben", "build", "second", text="Stay.")
    assert texts(lesson.move("Ana", "open", "first", text="Go.")) == ["Go.", "Stay."]


def test_thirty_students_each_sending_a_move_twice_at_once_make_thirty_moves(teacher):
    names = [f"Student{letter}{number}" for letter in "abc" for number in range(10)]
    lesson = Lesson(teacher, names="\n".join(names)).open().at_one_table()
    for name in names:
        lesson.join(name, "othello")
    stages.start_play(teacher, lesson.id, ["romeo"])
    lesson.pace(opening_seconds=0, contest_seconds=0)
    for by, move in (("gm", "scene"), ("romeo", "open"), ("romeo", "challenge")):
        lesson.move(by, move)
    together = threading.Barrier(60)

    def send(name):
        together.wait()
        try:
            lesson.move(name, "side", name, by="othello", **{"for": True})
        finally:
            connection.close()

    with ThreadPoolExecutor(60) as pool:
        list(pool.map(send, names * 2))
    assert sorted(Entry.objects.filter(move="side").values_list("request_id", flat=True)) == names
    assert lesson.table.number == lesson.lines


def test_undo_steps_back_through_moves_and_returns_tokens(lesson):
    lesson.begin_scene()
    lesson.move("Cy", "object", thought=2, dice=[3])
    line = lesson.move("gm", "settle").last_move
    clock.extend(lesson.teacher, lesson.id, 5)
    with pytest.raises(PermissionDenied):
        playing.undo(lesson.players["Ana"], lesson.ref, line)
    table = playing.undo(lesson.teacher, lesson.ref, line)
    assert {voice.tokens for voice in table.view().voices} == {0}
    with pytest.raises(Refused, match="no longer be undone"):
        playing.undo(lesson.teacher, lesson.ref, line)
    for _ in range(2):
        table = playing.undo(lesson.teacher, lesson.ref, table.last_move)
    assert texts(lesson.move("Cy", "build", text="New.")) == ["Catch it!", "New."]
    assert table.clock == lesson.session.clock
    assert "Someone pushed me." not in [line.text for line in read_log(lesson.teacher, lesson.ref)]


def test_a_full_log_can_still_be_wound_up(lesson, monkeypatch):
    monkeypatch.setattr(playing, "LINE_LIMIT", lesson.begin_scene().number)
    with pytest.raises(Refused, match="log is full"):
        lesson.move("Cy", "build")
    stages.stop_play(lesson.teacher, lesson.id)
    assert lesson.table.stage == lesson.session.stage == "debrief"


def scene_at(lesson, request_id, actor=None):
    return actor or lesson.teacher, lesson.ref, {"by": "gm", "move": "scene"}, request_id


def test_moves_at_several_tables_share_one_write_and_the_rest_are_left_alone(
    lesson, django_assert_num_queries
):
    second, third = (lesson.again().open().start() for _ in range(2))
    moves = {
        "first": scene_at(lesson, "a"),
        "same table": scene_at(lesson, "b"),
        "second": scene_at(second, "c"),
        "not theirs": scene_at(third, "d", third.players["Ana"]),
    }
    before = [each.table.number for each in (lesson, second, third)]
    with django_assert_num_queries(1):
        assert playing.make_together(moves) == ["first", "second"]
    for each in (lesson, second, third):
        store.forget(each.id)
    after = [each.table.number for each in (lesson, second, third)]
    assert after == [before[0] + 1, before[1] + 1, before[2]]


def test_one_stale_cache_leaves_all_of_those_moves_unmade(lesson):
    second = lesson.again().open().start()
    stale = second.table
    second.move("gm", "scene")
    store._cache[second.ref], lines = stale, lesson.lines
    assert playing.make_together({1: scene_at(lesson, "a"), 2: scene_at(second, "b")}) == []
    assert lesson.lines == lines == store.peek(lesson.ref).number
