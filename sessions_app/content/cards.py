"""A ready-made cast as set-up moves, and the fears and hopes that players may choose from."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from games.contract import Move
from games.thought_police.moves import PassAct
from people.refusals import Invalid
from sessions_app.content.lesson import Lesson
from sessions_app.content.scenario import Cast, Character


def characters(lesson: Lesson) -> dict[str, Character]:
    cast = lesson.scenario.characters if isinstance(lesson.scenario, Cast) else ()
    return dict(zip(lesson.role_ids, cast, strict=False))


def set_up_moves(lesson: Lesson, seats: Sequence[str]) -> Iterator[dict[str, object]]:
    """Everything before the deal, so that a table only has to read it."""
    cast = {seat: person for seat, person in characters(lesson).items() if seat in seats}
    if not (cast and lesson.stakes and isinstance(lesson.scenario, Cast)):
        return
    host, measures = lesson.host.id, [measure.id for measure in lesson.stakes.measures]
    yield {"by": host, "move": "act", "measures": measures[:2], "harbouring": measures[:1]}
    yield {"by": host, "move": "setting", "text": lesson.scenario.setting}
    for seat, person in cast.items():
        card = {field: menu(lesson, field, seat, seats)[0] for field in ("fear", "hope")}
        yield {
            "by": seat,
            "move": "card",
            "name": person.name,
            "description": person.description,
            **card,
        }
    seat_of = {person.name: seat for seat, person in cast.items()}
    for seat, person in cast.items():
        for other, text in person.ties.items():
            if other in seat_of:
                yield {"by": seat, "move": "relate", "with": seat_of[other], "text": text}


def menu(lesson: Lesson, field: str, seat: str, seats: Sequence[str]) -> list[str]:
    """The ready-made fears or hopes for one seat, the best fit first."""
    if lesson.options["entangled"]:
        at = seats.index(seat)
        patterns = _rotated(getattr(lesson.stakes, f"entangled_{field}s"), at)
        others = _rotated(seats, at)[1:][:: 1 if field == "fear" else -1]
        return [
            text.replace("[other]", lesson.names[other]) for other in others for text in patterns
        ]
    person = characters(lesson).get(seat)
    return [*([getattr(person, field)] if person else []), *getattr(lesson.stakes, f"{field}s")]


def chosen_from_lists(lesson: Lesson, move: str) -> dict[str, str]:
    """The fields of that move in which a student may not use their own words, and their lists."""
    if lesson.stakes is None or lesson.stakes.own_words:
        return {}
    return {"hope": {"text": "hope"}, "card": {"fear": "fear", "hope": "hope"}}.get(move, {})


def check_ready_made(lesson: Lesson, move: Move, seats: Sequence[str]) -> None:
    if isinstance(move, PassAct) and lesson.stakes:  # any other would be words that nothing screens
        listed = {measure.id for measure in lesson.stakes.measures}
        if not listed.issuperset((*move.measures, *move.harbouring)):
            raise Invalid(_("Choose from the listed measures."), "measures")
    for field, kind in chosen_from_lists(lesson, move.name).items() if move.by in seats else ():
        if move.words[field] not in ("", *menu(lesson, kind, move.by, seats)):
            raise Invalid(_("Choose a fear and a hope from the lists."), kind)


def _rotated(items: Sequence[str], by: int) -> list[str]:
    return [*items[by % len(items) :], *items[: by % len(items)]]
