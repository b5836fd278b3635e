import pytest

from tests.games.thought_police.table import Table


def scene():
    return Table().dealt()("a", "frame", cast=["b", "c"])


def test_the_deal_waits_for_the_act_the_setting_the_cards_and_the_map():
    table, deal = Table(), {"telepaths": ["a"]}
    assert table.refuses("host", "deal", **deal) == "no_act"
    assert table("host", "act", measures=["x"]).refuses("host", "deal", **deal) == "no_setting"
    assert table("host", "setting").refuses("host", "deal", **deal) == "cards_missing"
    for seat in "abcd":
        table(seat, "card")
    for one, other in ("ab", "bc", "cd"):
        table(one, "relate", **{"with": other})
    assert table.game.view(table.state, {}).too_far_apart == (("a", "d"),)
    assert table.refuses("host", "deal", **deal) == "too_far_apart"
    assert table("d", "relate", **{"with": "b"})("host", "deal", **deal).result["round"] == 1


def test_a_drive_is_met_only_when_the_whole_cast_agrees():
    table = scene()("b", "agree")
    assert (table.result["drives"], table.refuses("d", "agree")) == ([], "not_in_cast")
    assert table("c", "agree").result["drives"] == ["met"]
    assert table.refuses("a", "pass") == "turn_used"


@pytest.mark.parametrize(("outcome", "namer", "payer"), [("met", "b", "a"), ("blocked", "a", "b")])
def test_after_tails_the_blocker_chooses_and_the_other_side_names_the_price(outcome, namer, payer):
    table = scene()("b", "block", coins=["tails"])
    assert table.refuses("d", "ask", of="b") == "coin_tossed"
    assert table("b", "choose", outcome=outcome).refuses(payer, "price") == "no_price"
    assert table(namer, "price").refuses(namer, "price") == "no_price"
    assert table.result["drives"] == [outcome]


def test_anyone_may_ask_but_only_of_someone_in_the_scene():
    table = scene()
    assert table.refuses("a", "ask", of="d") == "cannot_ask"
    assert table.refuses("b", "answer") == "not_asked"
    assert table("d", "ask", of="b")("b", "answer").refuses("b", "answer") == "not_asked"


@pytest.mark.parametrize(
    ("targets", "options", "coins", "outed"),
    [
        ({"a": "d"}, {}, [], []),
        ({"a": "d"}, {"lone_accuser": True}, ["tails", "heads"], ["d"]),
        ({"a": "d", "b": "d", "c": "a", "d": "a"}, {}, [], []),
        ({"a": "d", "b": "d", "c": "a"}, {}, ["heads", "heads"], []),
        ({"a": "d", "b": "d"}, {}, ["heads", "tails", "heads", "tails"], ["d"]),
    ],
)
def test_only_the_single_largest_faction_can_out_anyone(targets, options, coins, outed):
    result = Table(**options).dealt().accusing(**targets)("host", "verdict", coins=coins).result
    assert (result["outed"], result["quiet_rounds"]) == (outed, int(not outed))


def test_an_outed_player_keeps_a_turn_but_cannot_be_cast_or_accuse():
    table = Table().dealt().accusing(a="d", b="d")("host", "verdict", coins=["tails"] * 4)
    assert table.refuses("host", "continue") == "hopes_missing"
    table("a", "hope")("b", "hope")("host", "continue")
    assert table.refuses("a", "frame", cast=["d"]) == "cannot_cast"
    table("d", "frame", cast=["a"])("d", "ask", of="a")("host", "abandon")
    for seat in "abc":
        table(seat, "pass")
    assert table.refuses("d", "accuse", target="a") == "outed"


def test_two_quiet_rounds_end_it_and_only_then_is_the_telepath_known():
    table = Table().dealt("c").accusing()("host", "verdict")("host", "continue")
    assert table.accusing()("host", "verdict").result["telepaths"] is None
    assert table("host", "continue").result["telepaths"] == ["c"]


def test_it_ends_when_only_two_are_free():
    table = Table("abc").dealt().accusing(b="a", c="a")("host", "verdict", coins=["tails"] * 4)
    assert table.result["telepaths"] is None
    assert table("host", "continue").result["over"]
