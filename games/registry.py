from typing import Any

from games.contract import Game
from games.screwed import SCREWED

GAMES: dict[str, Game[Any]] = {"screwed": SCREWED}
