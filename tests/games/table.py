import random

import msgspec
import pytest

from games.chance import Chance
from games.contract import CLOCK, Refusal


class Table:
    """A game with nothing around it. Dice, coins and deals are given with each move."""

    def __init__(self, game, seats, options):
        self.game, self.line = game, 0
        self.state = game.begin(list(seats), options)

    def __call__(self, by, move, *dice, **fields):
        parsed = self.game.parse({"by": by, "move": move, "dice": dice, **fields})
        events = self.game.play(self.state, parsed, Chance(parsed))
        self.line += 1
        self.state = self.game.advance(self.state, events, self.line)
        return self

    def refuses(self, by, move, *dice, **fields):
        with pytest.raises(Refusal) as refused:
            self(by, move, *dice, **fields)
        return refused.value.code

    @property
    def result(self):
        return self.game.result(self.state)


def thrown(game, state, move, generator):
    move = game.parse(move) if isinstance(move, dict) else move
    return game.play(state, move, Chance(move, generator))


def random_play(game, start, seed, *, fields, named, weights, moves):
    """Yields each state with the names of its legal moves, having checked them against the offers.

    `fields` gives the ways to fill in each move, and `named` what a move names from its choices.
    """
    chance, state, stored = random.Random(seed), start, []
    for line in range(1, moves):
        legal, ways = [], fields(state)
        for by in (*game.seats(state), game.host, CLOCK):
            offers = {offer.move: set(offer.choices) for offer in game.moves(state, by)}
            for kind in game.move_type.__args__:
                name = kind.__struct_config__.tag
                for extra in ways.get(name, [{}]):
                    offered = name in offers and named(extra) <= offers[name]
                    try:
                        events = thrown(game, state, {"move": name, "by": by, **extra}, chance)
                    except Refusal:
                        assert not offered, (name, by, extra)
                    else:
                        assert offered, (name, by, extra)
                        legal.append((name, events))
        if game.over(state):
            assert not legal
            break
        yield state, {name for name, _events in legal}
        _name, events = chance.choices(legal, [weights.get(name, 1) for name, _ in legal])[0]
        stored.append(msgspec.json.encode(events))
        state = game.advance(state, events, line)

    for line, row in enumerate(stored, start=1):
        start = game.advance(start, msgspec.json.decode(row, type=list[game.event_type]), line)
    assert start == state
    while closing := game.wind_up(state):
        state = game.advance(state, thrown(game, state, closing, chance), 0)
    assert game.over(state)
