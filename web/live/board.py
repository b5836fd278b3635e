"""A table in play, drawn once for all of its screens.

Every control is drawn with the seats that may use it in `data-for`, straight from the game's
offers, and each screen shows the controls of the seat that it is playing.
"""

from collections import defaultdict
from datetime import datetime
from functools import lru_cache

from sessions_app import wording
from sessions_app.clock import reading
from sessions_app.log.controls import Pace
from sessions_app.log.snapshot import Snapshot
from web.live.drawing import macros

SHARED_REGIONS = ("seats", "story", "now", "actions")
HOST_REGIONS = ("host_prompt", "host_actions")


@lru_cache(maxsize=64)
def _pace(pace: Pace) -> str:
    html: str = macros("live/clock.html").pace(pace)
    return html


class Board:
    def __init__(self, table: Snapshot, now: datetime) -> None:
        self.table = table
        self.lesson = table.lesson
        self.names = table.lesson.names
        self.hues = table.lesson.hues
        self.words = wording.GAMES[table.lesson.game]
        self.view = table.view()
        self.warning = table.warning(now)
        self.due = table.due(now)
        self.timer = reading(self.due.countdown, now) if self.due else None
        self.latest = wording.happening(self.lesson, table.latest) if table.latest else None
        self.players: dict[str, list[str]] = defaultdict(list)
        for holder in table.holders:
            self.players[holder.role].append(holder.name)
        self._seats: dict[object, list[str]] = defaultdict(list)
        for offer in table.offers(now):
            self._seats[offer.move].append(offer.by)
            for choice in offer.choices:
                self._seats[offer.move, choice].append(offer.by)

        folder = f"live/{self.lesson.game}"
        game, host = macros(f"{folder}/board.html"), macros(f"{folder}/host.html")
        clock = macros("live/clock.html")
        self.shared = {name: getattr(game, name)(self) for name in SHARED_REGIONS}
        self.shared["notice"] = clock.play_notice(self)
        self.host = {name: getattr(host, name)(self) for name in HOST_REGIONS}
        self.facilitator = {"undo": clock.undo(table.last_move), "pace": _pace(table.pace)}

    def may(self, move: str, choice: int | str | None = None) -> str:
        """The seats that may make this move now, separated by spaces."""
        return " ".join(self._seats.get(move if choice is None else (move, choice), ()))
