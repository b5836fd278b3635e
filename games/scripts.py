"""A game written down as its moves, with the dice as they fell."""

from typing import Any

from msgspec import Struct

from games.chance import Chance
from games.contract import Refusal
from games.registry import GAMES


class Script(Struct, frozen=True):
    game: str
    seats: list[str]
    moves: list[Any]
    options: dict[str, Any] = {}


class IllegalScript(Exception):
    """`number` counts moves from 1; 0 means that the table could not be set up."""

    def __init__(self, number: int, refusal: Refusal) -> None:
        super().__init__(number, refusal.code)
        self.number = number
        self.refusal = refusal


def replay(script: Script) -> dict[str, object]:
    if script.game not in GAMES:
        raise IllegalScript(0, Refusal("unknown_game", game=script.game))
    game = GAMES[script.game]
    number = 0
    try:
        state = game.begin(script.seats, script.options)
        for number, data in enumerate(script.moves, start=1):
            move = game.parse(data)
            state = game.advance(state, game.play(state, move, Chance(move)), number)
    except Refusal as refusal:
        raise IllegalScript(number, refusal) from refusal
    return game.result(state)
