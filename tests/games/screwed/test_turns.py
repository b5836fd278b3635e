from tests.games.screwed.table import Table


def in_turn():
    return Table(turn_order="round")("gm", "scene")("b", "open")


def test_whoever_opens_goes_first_and_play_follows_the_seats():
    table = in_turn()
    assert table.refuses("a", "build") == "not_your_turn"
    assert table("c", "build")("a", "build").state.scene.turn == "b"


def test_a_pass_earns_a_token_only_after_the_first_lap():
    table = in_turn()("c", "pass")("a", "pass")
    assert set(table.tokens.values()) == {0}
    for seat in "bcabca":
        table(seat, "pass")
    assert set(table.tokens.values()) == {2}
    assert table.refuses("b", "pass") == "laps_done"


def test_the_third_lap_is_only_for_saying_no_which_pays_nothing():
    table = in_turn()
    assert table.refuses("c", "no", 10) == "wrong_lap"
    for seat in "cabca":
        table(seat, "build")
    assert table.refuses("b", "build") == "wrong_lap"
    assert table("b", "no", 10)("gm", "settle").scene["frozen"]
    assert table.tokens["b"] == 0


def test_objecting_needs_no_turn_and_pays_only_the_author():
    table = in_turn()("c", "build")("b", "object", 9, thought=2)("gm", "settle")
    assert table.tokens == {"a": 0, "b": 0, "c": 1}


def test_a_shuffled_scene_follows_the_order_recorded_with_it():
    table = Table(turn_order="shuffled")
    assert table.refuses("gm", "scene", order=["a", "a", "b"]) == "bad_order"
    assert table("gm", "scene", order=["c", "b", "a"])("c", "open").state.scene.turn == "b"
