import pytest

from games.contract import Refusal
from games.screwed import SCREWED
from tests.games.screwed.table import Table


@pytest.mark.parametrize("seats", ["a", "abcdefg", "aab", ["a", "gm"], ["a", "clock"]])
def test_a_table_needs_two_to_six_distinct_voices(seats):
    with pytest.raises(Refusal):
        Table(seats)


def test_only_the_first_open_to_arrive_is_the_opening():
    table = Table()("gm", "scene")
    assert table.refuses("a", "build") == "no_plan"
    assert table("b", "open").refuses("a", "open") == "already_opened"


def test_after_a_timeout_the_scene_can_only_be_closed():
    table = Table()("gm", "scene")("clock", "timeout")
    assert table.scene == {"plan": [], "struck": [], "frozen": True}
    assert not any(SCREWED.moves(table.state, seat) for seat in "abc")
    assert table("gm", "consequences").state.scene is None


def test_voices_and_the_gm_cannot_make_each_others_moves():
    table = Table()
    assert table.refuses("a", "scene") == "not_your_move"
    assert table.refuses("clock", "scene") == "not_your_move"
    assert table("gm", "scene").refuses("gm", "open") == "not_your_move"
    assert table.refuses("z", "open") == "not_your_move"


def test_actions_run_out_each_scene_but_objecting_is_free():
    table = Table(actions=1).with_plan()
    for move in ("build", "challenge", "no"):
        assert table.refuses("a", move) == "no_actions"
    table("a", "object", 7, thought=2)("gm", "settle")("gm", "consequences")
    assert table.with_plan().scene["plan"] == [1, 2]
    assert table.tokens == {"a": 1, "b": 1, "c": 0}


def test_abandoning_voids_the_contest_and_pays_nothing():
    table = Table().with_plan()("c", "object", 2, thought=2)
    assert table.refuses("gm", "consequences") == "contest_open"
    table("gm", "abandon")
    assert table.scene == {"plan": [1, 2], "struck": [], "frozen": False}
    assert set(table.tokens.values()) == {0}


def test_a_new_voice_sits_last_with_no_tokens():
    table = Table().with_plan()("c", "no", 2)
    assert table.refuses("gm", "join", seat="d") == "contest_open"
    table("gm", "settle")("gm", "join", seat="d")
    assert list(table.tokens.items())[-1] == ("d", 0)
    assert table.refuses("gm", "join", seat="d") == "seat_taken"
    assert Table("abcdef").refuses("gm", "join", seat="g") == "table_full"


def test_the_game_ends_between_scenes_and_then_takes_no_moves():
    table = Table().with_plan()
    assert table.refuses("gm", "end") == "scene_open"
    assert table("gm", "consequences")("gm", "end").refuses("gm", "scene") == "game_over"


def test_a_move_made_for_an_earlier_scene_is_stale():
    table = Table().with_plan()
    seen = SCREWED.view(table.state, {}).context
    table("c", "build", context=seen)("gm", "consequences").with_plan()
    assert table.refuses("c", "object", 7, thought=2, context=seen) == "stale_scene"
