import random

import pytest

from games.screwed import SCREWED
from tests.games.screwed.table import Table
from tests.games.table import random_play, thrown

RARE = {"end": 0, "abandon": 0.03, "timeout": 0.1, "consequences": 0.2, "join": 0.05}


def fields(state):
    numbers = range(len(state.scene.thoughts) + 2 if state.scene else 2)
    return {
        "object": [{"thought": number} for number in numbers],
        "challenge": [{"keep": []}, *({"keep": [number]} for number in numbers)],
        "spend": [{"on": seat} for seat in state.seats],
        "side": [{"for": True}, {"for": False}],
        "join": [{"seat": f"late{len(state.seats)}"}],
    }


def named(extra):
    return {*extra.get("keep", ()), *(extra[key] for key in ("thought", "on") if key in extra)}


@pytest.mark.parametrize("turn_order", ["free", "round", "shuffled"])
@pytest.mark.parametrize("seed", range(10))
def test_random_play_has_no_dead_end_and_buttons_agree_with_validation(seed, turn_order):
    start = Table("abcdef"[: 2 + seed % 5], actions=1 + seed % 4, turn_order=turn_order).state
    for state, legal in random_play(
        SCREWED, start, seed, fields=fields, named=named, weights=RARE, moves=120
    ):
        assert legal - {"abandon", "join", "end"}
        assert min(state.tokens.values()) >= 0
        if state.scene and state.scene.thoughts:
            assert state.scene.plan
        if timer := SCREWED.timer(state):
            assert timer.move.name in legal


def success_rate(table, opening=None, trials=4000):
    dice = random.Random(1)
    wins = 0
    for _ in range(trials):
        state, move = table.state, opening or {"by": "gm", "move": "roll"}
        while state.contest is None or state.contest.succeeds is None:
            state = SCREWED.advance(state, thrown(SCREWED, state, move, dice), 0)
        wins += state.contest.succeeds
    return wins / trials


def test_an_addition_survives_thirty_times_in_thirty_six():
    pushed_away = success_rate(Table().with_plan(), {"by": "c", "move": "object", "thought": 2})
    assert 1 - pushed_away == pytest.approx(30 / 36, abs=0.02)


def test_a_no_succeeds_six_times_in_thirty_six():
    rate = success_rate(Table().with_plan(), {"by": "c", "move": "no"})
    assert rate == pytest.approx(6 / 36, abs=0.02)


@pytest.mark.parametrize(("backers", "voices"), [(1, 2), (1, 6), (2, 5), (5, 6), (3, 3)])
def test_a_challenge_backed_by_k_of_n_wins_k_times_in_n(backers, voices):
    table = Table("abcdef"[:voices]).with_plan()("a", "challenge")
    for seat in "abcdef"[1:backers]:
        table(seat, "side", **{"for": True})
    assert success_rate(table) == pytest.approx(backers / voices, abs=0.025)
