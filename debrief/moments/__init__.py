"""Finds what is worth talking about in a table's game."""

from debrief.moments import screwed
from debrief.moments.shapes import Moment, Passage
from sessions_app.log.snapshot import Snapshot

_GAMES = {"screwed": screwed}


def find_moments(table: Snapshot) -> list[Moment]:
    """Best first: a moment with typed words can be quoted, so it beats one that was only said."""
    story = table.game.story(table.state, table.words)
    found: list[Moment] = _GAMES[table.lesson.game].moments(table.lesson, story)
    return sorted(found, key=lambda moment: (not moment.quotable, -moment.weight))


def transcript(table: Snapshot) -> list[Passage]:
    story = table.game.story(table.state, table.words)
    passages: list[Passage] = _GAMES[table.lesson.game].transcript(table.lesson, story)
    return passages
