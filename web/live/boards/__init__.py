"""A table in play, drawn once for all of its screens.

The HTML holds every control, each marked with the move that it makes. The game's offers travel
beside it, and a screen shows just the controls that are on offer to the seat that it is playing.
"""

from collections.abc import Callable, Sequence
from datetime import datetime

from games.contract import by_move
from games.registry import part_for
from sessions_app.log.snapshot import Snapshot
from web.live.drawing import Pen, macros


class Board:
    def __init__(self, table: Snapshot, now: datetime, draw: Pen) -> None:
        view, due, warning = table.view(), table.countdown(now), table.warning(now)
        self.context: dict[str, int] = view.context
        self.offers = self.student_offers = by_move(table.offers(now))
        if withheld := table.lesson.facilitator_moves:
            self.student_offers = {
                move: seats for move, seats in self.offers.items() if move not in withheld
            }

        game, clock = part_for(__name__, table.lesson.game), macros("live/clock.html")
        wrapping_up = due is not None and due.move is None
        self.shared: dict[str, str] = {
            "notice": draw(clock.play_notice, table.paused, warning, wrapping_up, table.finished),
            **game.shared_regions(draw, table, view),
        }
        self.host: dict[str, str] = game.host_regions(draw, table, view)
        self.scene: int = game.scene_number(view)
        self.spotlight: str | None = game.spotlight(view)


def finales(tables: Sequence[Snapshot], pen: Callable[[Snapshot], Pen]) -> str:
    """How the games stand once play has stopped. Tables that would say the same, say it once."""
    several = len(tables) > 1
    drawn = (
        part_for(__name__, table.lesson.game).finale(
            pen(table), table.view(), table.ref.number if several else None
        )
        for table in tables
    )
    return "".join(dict.fromkeys(drawn))
