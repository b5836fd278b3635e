import pytest

from games.screwed import SCREWED
from tests.games.screwed.table import Table


@pytest.fixture
def table():
    return Table().with_plan()


@pytest.mark.parametrize(("roll", "plan", "struck"), [(4, [1], [2]), (5, [1, 2], [])])
def test_an_objection_pays_both_whatever_the_roll(table, roll, plan, struck):
    table("c", "object", roll, thought=2)("gm", "settle")
    assert (table.scene["plan"], table.scene["struck"]) == (plan, struck)
    assert table.tokens == {"a": 0, "b": 1, "c": 1}


def test_only_another_voices_addition_can_be_objected_to_and_only_once(table):
    table("c", "challenge", keep=[1, 2])("gm", "roll", 2, 2, 12)("gm", "settle")
    for by, thought in (("c", 1), ("b", 2), ("a", 3), ("a", 4), ("a", 0), ("a", -1)):
        assert table.refuses(by, "object", 7, thought=thought) == "cannot_object"
    table("a", "object", 7, thought=2)("gm", "settle")
    assert table.refuses("c", "object", 7, thought=2) == "cannot_object"


def test_a_winning_challenge_strikes_all_but_what_it_keeps(table):
    table("c", "challenge", keep=[2])("a", "side", **{"for": True})
    table("gm", "roll", 11, 10, 2)("gm", "settle")
    assert table.scene == {"plan": [2, 3], "struck": [1], "frozen": False}
    assert set(table.tokens.values()) == {0}
    assert table.refuses("a", "challenge", keep=[1]) == "cannot_keep"


def test_a_voice_with_no_side_is_against_and_the_loser_is_paid(table):
    table("c", "challenge")("gm", "roll", 11, 2, 10)("gm", "settle")
    assert table.scene["struck"] == [3]
    assert table.tokens["c"] == 1


def test_sides_can_change_until_the_roll(table):
    table("c", "challenge")("a", "side", **{"for": True})("a", "side", **{"for": False})
    assert table.refuses("c", "side", **{"for": False}) == "own_challenge"
    table("gm", "roll", 12, 2, 3)
    assert table.refuses("a", "side", **{"for": True}) == "sides_closed"
    assert table("gm", "settle").scene["struck"] == [3]


def test_an_unopposed_challenge_takes_no_dice(table):
    table("c", "challenge")("a", "side", **{"for": True})("b", "side", **{"for": True})
    assert table.refuses("gm", "roll", 2, 2, 2) == "dice_count"
    assert table("gm", "roll")("gm", "settle").scene["plan"] == [3]


def test_a_top_roll_shared_within_one_side_is_no_tie(table):
    table("c", "challenge")("gm", "roll", 9, 9, 4)
    assert table.refuses("gm", "roll", 2, 2) == "nothing_to_roll"


def test_after_a_tie_only_the_tied_roll_and_only_their_new_rolls_count(table):
    table.with_token_for("a")("c", "challenge")("gm", "roll", 9, 8, 9)
    assert table.refuses("gm", "settle") == "roll_first"
    table("gm", "roll", 3, 4)
    assert table.refuses("a", "spend", 12, on="b") == "roll_does_not_count"
    assert table("gm", "settle").scene["plan"] == [3]


def test_a_token_can_break_a_tie_before_it_is_rolled_off(table):
    table.with_token_for("a")("c", "challenge")("gm", "roll", 9, 8, 9)("a", "spend", 12, on="b")
    assert table("gm", "settle").scene["struck"] == [3]
    assert table.tokens["a"] == 0


def test_a_spend_aimed_at_dice_that_have_since_changed_keeps_its_token(table):
    table.with_token_for("a").with_token_for("b")("c", "no", 11)
    seen = SCREWED.view(table.state, {}).context
    table("a", "spend", 3, on="c", context=seen)
    assert table.refuses("b", "spend", 3, on="c", context=seen) == "stale_dice"


def test_no_freezes_on_ten_and_another_voice_can_say_no_to_it(table):
    assert not table("c", "no", 9)("gm", "settle").scene["frozen"]
    assert table("c", "no", 10)("gm", "settle").scene == {
        "plan": [1, 2],
        "struck": [],
        "frozen": True,
    }
    assert table.refuses("c", "no", 12) == "own_freeze"
    assert table.refuses("a", "build") == table.refuses("a", "object", 2, thought=2) == "frozen"
    assert table("a", "no", 9)("gm", "settle").scene["frozen"]
    assert not table("a", "no", 10)("gm", "settle").scene["frozen"]
    assert table.tokens == {"a": 2, "b": 0, "c": 2}


@pytest.mark.parametrize(
    ("dice", "code"),
    [((), "dice_count"), ((7, 7), "dice_count"), ((1,), "dice_range"), ((13,), "dice_range")],
)
def test_typed_dice_must_be_the_right_number_of_real_totals(table, dice, code):
    assert table.refuses("c", "no", *dice) == code
