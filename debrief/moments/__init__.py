"""Finds what is worth talking about in a table's game."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from debrief.moments.shapes import Moment, Passage, without
from games.registry import GAMES, part_for
from sessions_app.log.snapshot import Snapshot

BOOKMARKED_QUOTES = 3
# Each kind of moment, and the facts that a prompt's wording may fill in from it.
FACTS: dict[str, tuple[str, ...]] = {"bookmark": ()}
for _game in GAMES:
    FACTS |= part_for(__name__, _game).FACTS


def _ask(table: Snapshot, question: str) -> Any:
    story = table.game.story(table.state, table.words)
    return getattr(part_for(__name__, table.lesson.game), question)(table.lesson, story, table.base)


def every_moment(table: Snapshot) -> list[Moment]:
    """Those with a hidden line too, which must not be quoted."""
    return [*_ask(table, "moments"), *_bookmarks(table)]


def find_moments(table: Snapshot) -> list[Moment]:
    """Best first: a moment with typed words can be quoted, so it beats one that was only said."""
    found = every_moment(table)
    showing = [m for m in found if not any(quote.line in table.hidden for quote in m.quotes)]
    return sorted(showing, key=lambda moment: (not moment.quotable, -moment.weight))


def key_moments(table: Snapshot, most: int) -> list[Passage]:
    """The best of each kind, with nothing told twice."""
    chosen: list[Moment] = []
    for moment in find_moments(table):
        if moment.title and not any(
            m.kind == moment.kind or m.about == moment.about for m in chosen
        ):
            chosen.append(moment)
    return [Passage(moment.title, moment.quotes) for moment in chosen[:most]]


def transcript(table: Snapshot) -> list[Passage]:
    """What was played in this session, leaving out withheld lines and any earlier session."""
    passages: list[Passage] = _ask(table, "transcript")
    return [Passage(each.title, without(each.quotes, table.withheld)) for each in passages]


def counts(table: Snapshot) -> dict[str, int]:
    """The game's own headline numbers for this session, by label."""
    found: dict[str, int] = _ask(table, "counts")
    return found


def _bookmarks(table: Snapshot) -> Iterator[Moment]:
    passages = _ask(table, "transcript") if table.bookmarks else []
    for line in table.bookmarks:
        so_far = [[q for q in each.quotes if q.line and q.line <= line] for each in passages]
        if quotes := next(filter(None, reversed(so_far)), None):
            first, *rest = quotes
            about = (first.line or 0, quotes[-1].line or 0)
            shown = (first, *rest[-BOOKMARKED_QUOTES:])
            yield Moment("bookmark", _("Bookmarked in play"), 80, about, {}, shown)
