"""Puts a game's refusals and happenings into words, which the rules themselves never do."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.utils.text import get_text_list
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from games.contract import Refusal
from games.happening import Happening
from games.registry import part_for
from people.refusals import Invalid, Refused
from sessions_app.content.lesson import Lesson
from sessions_app.content.personalising import LEAD

_MISTAKES = {
    "malformed": _("Aside couldn’t read that move (%(problem)s)."),
    "bad_options": _("Those options aren’t ones this game has (%(problem)s)."),
    "unknown_game": _("There is no game called “%(game)s”."),
    "dice_count": _("That move takes %(needed)d dice totals, not %(given)d."),
    "dice_range": _("Two dice add up to a number from 2 to 12."),
    "coin_count": _("That move takes %(needed)d coins, not %(given)d."),
    "not_real_dice": _("Aside rolls the dice and tosses the coins here, so leave them out."),
    "not_drawn": _("A script must give this move’s “%(field)s”."),
    "drawn_by_hand": _("That move can’t choose how the seats fall."),
}
_EVERY_GAME = {
    "game_over": _("The game is over."),
    "not_your_move": _("That move isn’t one this seat can make."),
    "no_scene": _("No scene is open. Wait for the next one."),
    "scene_open": _("Finish this scene first."),
    "seat_taken": _("Each part can be at the table only once."),
    "stale_scene": _("The scene changed before that arrived. Have a look, then try again."),
}


def of(lesson: Lesson) -> Any:
    return part_for(__name__, lesson.game)


def listed(names: Mapping[str, str], seats: Any) -> str:
    return str(get_text_list([names.get(seat, seat) for seat in seats], gettext("and")))


def refusal(game: str, refused: Refusal, lead: str = LEAD, names: Mapping[str, str] = {}) -> str:
    sentence = (_MISTAKES | _EVERY_GAME).get(refused.code)
    details: dict[str, Any] = {"lead": lead, **refused.details}
    details["pairs"] = "; ".join(listed(names, pair) for pair in details.get("pairs", ()))
    return gettext(sentence or part_for(__name__, game).REFUSALS[refused.code]) % details


@contextmanager
def refusals(lesson: Lesson | None = None) -> Iterator[None]:
    try:
        yield
    except Refusal as refused:
        if refused.code in _MISTAKES or lesson is None:
            raise Invalid(refusal("", refused)) from refused
        sentence = refusal(lesson.game, refused, lesson.lead, lesson.names)
        raise Refused(sentence, refused.code) from refused


def happening(lesson: Lesson, happened: Happening) -> str:
    names, game = lesson.names, of(lesson)
    sentence = gettext(game.HAPPENINGS[happened.kind]) % {
        **lesson.terms,
        "lead": lesson.lead,
        "scene": happened.scene,
        "thought": happened.thought,
        "by": names.get(happened.by or ""),
        "other": names.get(happened.other or ""),
        "total": happened.rolls[0].total if happened.rolls else None,
    }
    if not happened.paid:
        return sentence
    return f"{sentence} {game.earned(len(happened.paid)) % listed(names, happened.paid)}"
