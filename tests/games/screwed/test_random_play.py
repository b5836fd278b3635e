import random

import msgspec
import pytest

from games.contract import CLOCK, Refusal
from games.dice import ThrownDice
from games.screwed import SCREWED
from games.screwed.legality import offers
from tests.games.screwed.table import Table

RARE = {"end": 0, "abandon": 0.03, "timeout": 0.1, "consequences": 0.2, "join": 0.05}


def candidates(state):
    """Every move that anyone might send, legal or not."""
    numbers = range(len(state.scene.thoughts) + 2 if state.scene else 2)
    fields = {
        "object": [{"thought": number} for number in numbers],
        "challenge": [{"keep": []}, *({"keep": [number]} for number in numbers)],
        "spend": [{"on": seat} for seat in state.seats],
        "side": [{"for": True}, {"for": False}],
        "join": [{"seat": f"late{len(state.seats)}"}],
    }
    for kind in SCREWED.move_type.__args__:
        name = kind.__struct_config__.tag
        for by in (*state.seats, "gm", CLOCK):
            for extra in fields.get(name, [{}]):
                yield {"move": name, "by": by, **extra}


def is_offered(state, data):
    named = [*data.get("keep", ()), *(data[key] for key in ("thought", "on") if key in data)]
    return any(
        offer.move == data["move"] and set(named) <= set(offer.choices)
        for offer in offers(state, data["by"])
    )


@pytest.mark.parametrize("seed", range(25))
def test_random_play_has_no_dead_end_and_buttons_agree_with_validation(seed):
    chance = random.Random(seed)
    dice = ThrownDice(chance.randint)
    state = start = SCREWED.start(list("abcdef"[: 2 + seed % 5]), {"actions": 1 + seed % 4})
    stored = []
    for line in range(120):
        legal = []
        for data in candidates(state):
            try:
                legal.append((data["move"], SCREWED.decide(state, SCREWED.parse(data), dice)))
            except Refusal:
                assert not is_offered(state, data), data
            else:
                assert is_offered(state, data), data
        assert any(name not in ("abandon", "join", "end") for name, _events in legal)
        _name, events = chance.choices(legal, [RARE.get(name, 1) for name, _events in legal])[0]
        stored.append(msgspec.json.encode(events))
        state = SCREWED.advance(state, events, line)
        assert min(state.tokens.values()) >= 0
        if state.scene and state.scene.thoughts:
            assert state.scene.plan
        if timer := SCREWED.timer(state):
            assert SCREWED.decide(state, timer.move, dice)

    for line, row in enumerate(stored):
        start = SCREWED.advance(
            start, msgspec.json.decode(row, type=list[SCREWED.event_type]), line
        )
    assert start == state
    while closing := SCREWED.wind_up(state):
        state = SCREWED.advance(state, SCREWED.decide(state, closing, dice), 0)
    assert state.over


def success_rate(table, opening=None, trials=4000):
    dice = ThrownDice(random.Random(1).randint)
    wins = 0
    for _ in range(trials):
        state, move = table.state, opening or {"by": "gm", "move": "roll"}
        while state.contest is None or state.contest.succeeds is None:
            state = SCREWED.advance(state, SCREWED.decide(state, SCREWED.parse(move), dice), 0)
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
