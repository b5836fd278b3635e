import math
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from games.thought_police.views import ThoughtPoliceView
from sessions_app import wording
from sessions_app.content.cards import menu
from sessions_app.log.snapshot import Snapshot
from web.live.drawing import Pen, macros


class Spot(NamedTuple):
    """A character's place on the map, which is 100 units across."""

    seat: str
    x: float
    y: float
    outed: bool


def shared_regions(draw: Pen, table: Snapshot, view: ThoughtPoliceView) -> dict[str, str]:
    board, cast, forms = (
        macros(f"live/thought_police/{name}.html") for name in ("board", "cast", "forms")
    )
    setup, seats, accusing = view.phase == "setup", table.seats, dict(view.accusations)
    scene = view.scene if view.phase == "scenes" or (view.scene and not accusing) else None
    owing = view.verdict.owe_hopes if view.verdict else ()
    return {
        "seats": "".join(
            draw(
                board.seat,
                card.seat,
                table.players(card.seat),
                _status(view, card.seat, card.outed),
            )
            for card in view.cards
        ),
        "stage": _stage(draw, view),
        "scene": draw(
            board.scene, scene, tuple([draw(board.question, each) for each in scene.questions])
        )
        if scene and not view.verdict
        else "",
        "map": draw(
            cast.map,
            _spots(tuple([(card.seat, card.outed) for card in view.cards])),
            view.ties,
            view.too_far_apart,
            setup,
        ),
        "cards": "".join(draw(cast.card, card) for card in view.cards),
        "now": draw(board.latest, wording.happening(draw.lesson, table.latest), table.latest.coins)
        if table.latest and not setup
        else "",
        "guidance": draw(board.guidance, *_guidance(table, view)),
        "acting": draw(forms.acting, seats),
        "others": draw(forms.castable, seats),
        "ask": draw(forms.askable, seats),
        "accuse": draw(forms.accusable, seats, view.accusations),
        "respond": draw(forms.respond, view.scene.framer, view.scene.agreed) if view.scene else "",
        "relate": draw(forms.relatable, seats) if setup else "",
        "card-forms": "".join(
            draw(forms.card, card, *(_menu(table, field, card.seat) for field in ("fear", "hope")))
            for card in (view.cards if setup else ())
        ),
        "hope-forms": "".join(draw(forms.hope, seat, _menu(table, "hope", seat)) for seat in owing),
    }


def host_regions(draw: Pen, table: Snapshot, view: ThoughtPoliceView) -> dict[str, str]:
    host = macros("live/thought_police/host.html")
    if view.phase == "setup":
        return {"host": draw(host.set_up, view.act, view.setting, *_missing(view))}
    scene = view.scene if view.scene and view.scene.open else None
    tip = {"accusing": 3 + bool(view.accused)}.get(view.phase, 0)
    if scene:
        tip = 2 if scene.coin else int(not scene.questions)
    return {"host": draw(host.running, tip, view.accused, view.accusers, view.ending_reached)}


def scene_number(view: ThoughtPoliceView) -> int:
    return view.scene.number if view.scene else 0


def spotlight(view: ThoughtPoliceView) -> str | None:
    """The seat that the table is waiting for."""
    scene, verdict = view.scene, view.verdict
    if verdict:
        unheard = [] if verdict.narration else [verdict.accused]
        return next(iter([*unheard, *verdict.owe_hopes]), None)
    if scene and scene.open:
        asked = [question.of for question in scene.questions if question.thought is None]
        undecided = [seat for seat in scene.cast if seat not in scene.agreed]
        return scene.blocker or [*asked, *undecided][0]
    if scene and scene.price and scene.price.line is None:
        return scene.price.named_by
    return next(iter(view.turns_left), None)


def finale(draw: Pen, view: ThoughtPoliceView, number: int | None) -> str:
    outed = tuple(card.seat for card in view.cards if card.outed)
    board = macros("live/thought_police/board.html")
    return draw(board.finale, view.telepaths, outed, number) if view.round else ""


def _stage(draw: Pen, view: ThoughtPoliceView) -> str:
    board = macros("live/thought_police/board.html")
    if view.verdict:
        told = Markup("".join([draw(board.telling, *each) for each in view.verdict.narration]))
        verdict = replace(view.verdict, narration=())  # so that a new telling doesn't redraw it
        return draw(board.verdict, verdict) + draw(board.narration, told)
    if view.phase == "accusing":
        return draw(board.accusing, view.round, view.accusations, view.accused)
    if view.scene:
        return ""
    return draw(board.premise, view.round, view.setting, view.act, view.quiet_rounds)


def _status(view: ThoughtPoliceView, seat: str, outed: bool) -> str:
    if view.phase == "scenes" and seat in view.turns_left:
        return "outed_turn" if outed else "turn"
    return "outed" if outed else ""


def _guidance(table: Snapshot, view: ThoughtPoliceView) -> tuple[str, str | None]:
    if table.paused:
        return "paused", None
    if view.scene and view.scene.open:
        return "scene", spotlight(view)
    return view.phase, None


def _missing(view: ThoughtPoliceView) -> tuple[tuple[str, ...], bool]:
    return tuple(card.seat for card in view.cards if card.line is None), bool(view.too_far_apart)


def _menu(table: Snapshot, field: str, seat: str) -> tuple[str, ...]:
    return tuple(menu(table.lesson, field, seat, table.seats))


@lru_cache(maxsize=64)
def _spots(outed: tuple[tuple[str, bool], ...]) -> tuple[Spot, ...]:
    step = math.tau / len(outed)
    return tuple(
        Spot(
            seat,
            round(50 + 37 * math.sin(step * index), 1),
            round(34 - 27 * math.cos(step * index), 1),
            out,
        )
        for index, (seat, out) in enumerate(outed)
    )
