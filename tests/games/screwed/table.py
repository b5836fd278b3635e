import pytest

from games.contract import Refusal
from games.dice import TypedDice
from games.screwed import SCREWED


class Table:
    """Voices a, b and c, with dice typed in."""

    def __init__(self, seats="abc", **options):
        self.state = SCREWED.start(list(seats), options)
        self.line = 0

    def __call__(self, by, move, *dice, **fields):
        parsed = SCREWED.parse({"by": by, "move": move, "dice": dice, **fields})
        events = SCREWED.decide(self.state, parsed, TypedDice(dice))
        self.line += 1
        self.state = SCREWED.advance(self.state, events, self.line)
        return self

    def refuses(self, by, move, *dice, **fields):
        with pytest.raises(Refusal) as refused:
            self(by, move, *dice, **fields)
        return refused.value.code

    def with_plan(self):
        """Thought 1 is a's opening, and thought 2 is b's addition."""
        return self("gm", "scene")("a", "open")("b", "build")

    def with_token_for(self, seat):
        return self(seat, "no", 2)("gm", "settle")

    @property
    def tokens(self):
        return SCREWED.result(self.state)["tokens"]

    @property
    def scene(self):
        return SCREWED.result(self.state)["scenes"][-1]
