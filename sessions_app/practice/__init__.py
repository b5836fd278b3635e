"""Practice players. They see only what a screen sees, and speak from the lesson's content."""

import random
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from games.registry import part_for
from sessions_app.actors import Player
from sessions_app.countdown import Countdown
from sessions_app.log.snapshot import Due, Snapshot

# Long enough to read the last move, and short enough for a five-minute rehearsal.
THINKING = timedelta(seconds=1.8)


def choose(table: Snapshot, seats: Collection[str], now: datetime) -> dict[str, Any] | None:
    """A move for one of `seats`, or None if they would wait. The same log gives the same move."""
    offers = [offer for offer in table.offers(now) if offer.by in seats]
    if not offers:
        return None
    chance = random.Random(f"{table.ref}{table.number}")
    move: dict[str, Any] | None = part_for(__name__, table.lesson.game).choose(
        table, offers, chance
    )
    return move


def due(table: Snapshot, now: datetime) -> Due | None:
    # After an undo they wait, or they would put back what was just taken away.
    data = choose(table, table.unattended, now) if table.latest else None
    if data is None or table.at is None:
        return None
    holder = next((holder for holder in table.holders if holder.role == data["by"]), None)
    author = Player(table.ref.session_id, holder.participant_id, 0) if holder else None
    return Due(table.game.parse(data), Countdown(table.at + THINKING), author)
