"""Puts a game's refusals and happenings into words, which the rules themselves never do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext, gettext_noop

from games.contract import Refusal
from people.refusals import Invalid, Refused
from sessions_app.content.shapes import Lesson
from sessions_app.wording import screwed

GAMES = {"screwed": screwed}

_MISTAKES = {
    "malformed": gettext_noop("Aside couldn’t read that move (%(problem)s)."),
    "bad_options": gettext_noop("Those options aren’t ones this game has (%(problem)s)."),
    "unknown_game": gettext_noop("There is no game called “%(game)s”."),
    "dice_count": gettext_noop("That move takes %(needed)d dice totals, not %(given)d."),
    "dice_range": gettext_noop("Two dice add up to a number from 2 to 12."),
}


def refusal(game: str, refused: Refusal, lead: str = "Bill") -> str:
    sentence = _MISTAKES.get(refused.code) or GAMES[game].REFUSALS[refused.code]
    return gettext(sentence) % {"lead": lead, **refused.details}


@contextmanager
def refusals(lesson: Lesson) -> Iterator[None]:
    try:
        yield
    except Refusal as refused:
        sentence = refusal(lesson.game, refused, lesson.lead)
        if refused.code in _MISTAKES:
            raise Invalid(sentence) from refused
        raise Refused(sentence, refused.code) from refused


def happening(lesson: Lesson, happened: Any) -> str:
    sentence: str = GAMES[lesson.game].happening(lesson, happened)
    return sentence
