"""Random legal moves for either game, chosen from what a screen has been offered."""

import random
from typing import Any, NamedTuple

WORDS = "maybe they are all looking at me so I should just ask wait leave laugh first".split()  # noqa: SIM905
SPOKEN = (
    "scene",
    "open",
    "build",
    "challenge",
    "consequences",
    "frame",
    "answer",
    "price",
    "narrate",
)
Offers = dict[str, list[str]]


class Game(NamedTuple):
    scenario: str
    seats: tuple[str, ...]
    host: str
    weights: dict[str, float]  # closing moves are rare, so that scenes fill up as in a classroom


GAMES = {
    "screwed": Game(
        "a-seat-at-lunch",
        ("romeo", "othello", "hamlet", "lady_macbeth", "falstaff"),
        "gm",
        {"consequences": 0.6, "abandon": 0.01, "timeout": 0.05, "no": 0.3, "roll": 2, "settle": 2},
    ),
    "thought_police": Game(
        "the-family",
        ("p1", "p2", "p3", "p4", "p5"),
        "host",
        {"abandon": 0.01, "pass": 0.1, "answer": 4, "agree": 0.4, "block": 0.2, "verdict": 0.5},
    ),
}
# These would end the game, or change a set-up that is already done.
_NEVER = ("end", "join", "act", "setting", "card", "relate")


def sentence(chance: random.Random) -> str:
    return " ".join(chance.choices(WORDS, k=chance.randint(4, 18)))


def random_move(
    chance: random.Random,
    game: Game,
    offers: Offers,
    context: dict[str, int],
    *,
    endless: bool = False,
) -> dict[str, Any]:
    """The Thought Police ends within a few rounds, so an endless game stops short of a verdict."""
    never = (*_NEVER, "verdict") if endless else _NEVER
    names = [name for name in offers if ":" not in name and name not in never]
    name = chance.choices(names, [game.weights.get(name, 1) for name in names])[0]
    seat = chance.choice(offers[name])
    choices = [
        key.removeprefix(f"{name}:")
        for key, seats in offers.items()
        if key.startswith(f"{name}:") and seat in seats
    ]
    move: dict[str, Any] = {"move": name, "by": seat, "context": context}
    if name in SPOKEN:
        move["text"] = sentence(chance)
    match name:
        case "challenge":
            move["keep"] = [int(number) for number in choices if chance.random() < 0.5]
        case "object":
            move["thought"] = int(chance.choice(choices))
        case "side":
            move["for"] = chance.random() < 0.5
        case "frame":
            move["cast"] = chance.sample(choices, chance.randint(1, min(3, len(choices))))
        case "choose":
            move["outcome"] = chance.choice(["met", "blocked"])
        case "spend" | "ask" | "accuse":
            move[{"spend": "on", "ask": "of", "accuse": "target"}[name]] = chance.choice(choices)
    return move
