from functools import cache
from importlib import import_module
from typing import Any

from games.contract import Game
from games.screwed import SCREWED
from games.thought_police import THOUGHT_POLICE

GAMES: dict[str, Game[Any]] = {"screwed": SCREWED, "thought_police": THOUGHT_POLICE}


@cache
def part_for(package: str, game: str) -> Any:
    """Each layer keeps what it knows of a game in a module that is named after it."""
    return import_module(f"{package}.{game}")
