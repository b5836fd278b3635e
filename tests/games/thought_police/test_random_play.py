import itertools
import random
from collections import Counter

import pytest
from msgspec.structs import replace

from games.thought_police import THOUGHT_POLICE as GAME
from tests.games.table import random_play, thrown
from tests.games.thought_police.table import Table

OPTIONS = [
    {"telepaths": count, "lone_accuser": lone, "entangled": lone, "gift": "foresight"}
    for count, lone in itertools.product([1, 2, "maybe", "half", "unknown"], [False, True])
]
WEIGHTS = {"end": 0, "abandon": 0.1, "ask": 0.1, "deal": 50, "verdict": 2, "continue": 9, "pass": 3}


def fields(state):
    return {
        "act": [{"measures": ["exile"]}],
        "relate": [{"with": seat} for seat in state.seats],
        "frame": [{"cast": [seat]} for seat in state.seats] + [{"cast": state.seats[-2:]}],
        "ask": [{"of": seat} for seat in state.seats],
        "choose": [{"outcome": "met"}, {"outcome": "blocked"}],
        "accuse": [{"target": seat} for seat in (*state.seats, None)],
    }


def named(extra):
    return {*extra.get("cast", ()), *(extra.get(key) for key in ("with", "of", "target"))} - {None}


@pytest.mark.parametrize("seed", range(20))
def test_random_play_has_no_dead_end_and_nothing_shown_depends_on_the_deal(seed):
    start = Table("abcdefgh"[: 3 + seed % 6], **OPTIONS[seed % 10]).ready().state
    for state, legal in random_play(
        GAME, start, seed, fields=fields, named=named, weights=WEIGHTS, moves=150
    ):
        assert legal - {"end", "abandon", "ask", "narrate"}
        twin = replace(state, telepaths=tuple(set(state.seats) - set(state.telepaths)))
        for shown in (GAME.view, GAME.story):
            assert shown(state, {}) == shown(twin, {})
        assert all(GAME.moves(state, seat) == GAME.moves(twin, seat) for seat in state.seats)


def outcomes(table, move, trials=4000):
    chance = random.Random(1)
    return [
        thrown(GAME, table.state, {"by": "host", "move": move}, chance)[0] for _ in range(trials)
    ]


@pytest.mark.parametrize("accusers", [1, 2, 3, 4])
def test_k_accusers_succeed_unless_every_coin_is_heads(accusers):
    targets = dict.fromkeys("abcd"[:accusers], "e")
    verdicts = outcomes(Table("abcde", lone_accuser=True).dealt().accusing(**targets), "verdict")
    rate = sum(verdict.outed for verdict in verdicts) / len(verdicts)
    assert rate == pytest.approx(1 - 2**-accusers, abs=0.02)


@pytest.mark.parametrize(
    ("option", "odds"),
    [
        (1, {1: 1}),
        (2, {2: 1}),
        ("half", {2: 1}),
        ("maybe", {0: 1 / 6, 1: 5 / 6}),
        ("unknown", {0: 1 / 3, 1: 1 / 3, 2: 1 / 3}),
    ],
)
def test_each_variant_deals_its_number_of_telepaths_evenly_among_five_seats(option, odds):
    deals = [deal.telepaths for deal in outcomes(Table("abcde", telepaths=option).ready(), "deal")]
    sizes = {size: count / len(deals) for size, count in Counter(map(len, deals)).items()}
    assert sizes == pytest.approx(odds, abs=0.025)
    seats = Counter(seat for deal in deals for seat in deal)
    assert [count / seats.total() for count in seats.values()] == pytest.approx([0.2] * 5, abs=0.02)
