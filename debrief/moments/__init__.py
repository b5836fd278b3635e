"""Finds what is worth talking about in a table's game."""

from typing import Any

from debrief.moments.shapes import Moment, Passage
from games.registry import part_for
from sessions_app.log.snapshot import Snapshot


def _ask(table: Snapshot, question: str) -> Any:
    story = table.game.story(table.state, table.words)
    return getattr(part_for(__name__, table.lesson.game), question)(table.lesson, story, table.base)


def find_moments(table: Snapshot) -> list[Moment]:
    """Best first: a moment with typed words can be quoted, so it beats one that was only said."""
    found: list[Moment] = _ask(table, "moments")
    return sorted(found, key=lambda moment: (not moment.quotable, -moment.weight))


def transcript(table: Snapshot) -> list[Passage]:
    """What was played in this session, leaving out any earlier one that it continues."""
    passages: list[Passage] = _ask(table, "transcript")
    return passages


def counts(table: Snapshot) -> dict[str, int]:
    """The game's own headline numbers for this session, by label."""
    found: dict[str, int] = _ask(table, "counts")
    return found
