"""Who may do what, and when. Nothing here reads who the telepath is.

A bar returns the code of whatever stops a seat from making a move, or None.
"""

from collections.abc import Callable

from games.contract import Move, Offer, Refusal
from games.thought_police import moves
from games.thought_police.distance import too_far_apart
from games.thought_police.state import HOST, Scene, State

Bar = Callable[[State, str], str | None]


def _in_scene(bar: Callable[[Scene, str], str | None]) -> Bar:
    return lambda state, seat: bar(state.scene, seat) if state.scene else "no_scene"


def _deal(state: State, seat: str) -> str | None:
    if state.act is None:
        return "no_act"
    if state.setting_line is None:
        return "no_setting"
    if len(state.cards) < len(state.seats):
        return "cards_missing"
    return "too_far_apart" if too_far_apart(state.seats, state.ties) else None


def _take_turn(state: State, seat: str) -> str | None:
    if state.scene:
        return "scene_open"
    return "turn_used" if seat in state.turns_used else None


@_in_scene
def _ask(scene: Scene, seat: str) -> str | None:
    return "coin_tossed" if scene.coin else None


@_in_scene
def _answer(scene: Scene, seat: str) -> str | None:
    return None if scene.waits_for(seat) else "not_asked"


@_in_scene
def _respond(scene: Scene, seat: str) -> str | None:
    if seat not in scene.cast:
        return "not_in_cast"
    return "coin_tossed" if scene.coin else None


@_in_scene
def _choose(scene: Scene, seat: str) -> str | None:
    return None if scene.blocker == seat else "not_your_choice"


def _price(state: State, seat: str) -> str | None:
    price = state.closed[-1].price if state.price_open else None
    return None if price and price.named_by == seat else "no_price"


def _accuse(state: State, seat: str) -> str | None:
    return "outed" if seat in state.outed else None


def _hope(state: State, seat: str) -> str | None:
    rewards = state.verdicts[-1].rewards
    return None if any(reward.seat == seat for reward in rewards) else "not_rewarded"


def _continue(state: State, seat: str) -> str | None:
    return "hopes_missing" if state.verdicts[-1].owe_hopes and not state.ending_reached else None


def _always(state: State, seat: str) -> None:
    return None


_PLAYER: dict[str, dict[str, Bar]] = {
    "setup": {"card": _always, "relate": _always},
    "scenes": {
        "frame": _take_turn,
        "pass": _take_turn,
        "ask": _ask,
        "answer": _answer,
        "agree": _respond,
        "block": _respond,
        "choose": _choose,
        "price": _price,
    },
    "accusing": {"accuse": _accuse, "price": _price},
    "aftermath": {"narrate": _always, "hope": _hope},
}
_HOST: dict[str, dict[str, Bar]] = {
    "setup": {"act": _always, "setting": _always, "deal": _deal},
    "scenes": {"abandon": _in_scene(lambda scene, seat: None), "end": _always},
    "accusing": {"verdict": _always, "end": _always},
    "aftermath": {"continue": _continue, "end": _always},
}
_NAMING = ("relate", "frame", "ask", "accuse")


def _bars(state: State, seat: str) -> dict[str, dict[str, Bar]]:
    return _HOST if seat == HOST else _PLAYER if seat in state.seats else {}


def _choices(state: State, name: str, seat: str) -> tuple[str, ...]:
    if name not in _NAMING:
        return ()
    others = [other for other in state.free if other != seat]
    if name == "ask" and (scene := state.scene):
        return tuple(other for other in others if other == scene.framer or other in scene.cast)
    return tuple(others)


def offers(state: State, seat: str) -> list[Offer]:
    allowed = [
        Offer(name, seat, _choices(state, name, seat))
        for name, bar in _bars(state, seat).get(state.phase, {}).items()
        if bar(state, seat) is None
    ]
    return [offer for offer in allowed if offer.choices or offer.move not in _NAMING]


def context(state: State) -> dict[str, int]:
    return {
        "round": state.round,
        "scene": state.scene.line if state.scene else 0,
        "accusations": state.accusations_line,
    }


def _check_fresh(state: State, move: Move) -> None:
    now = context(state)
    seen = now | move.context
    if move.name != "end" and (seen["round"], seen["scene"]) != (now["round"], now["scene"]):
        raise Refusal("stale_scene")
    if move.name == "verdict" and seen["accusations"] != now["accusations"]:
        raise Refusal("stale_accusations")


def _check_bar(state: State, move: Move) -> None:
    if state.over:
        raise Refusal("game_over")
    by_phase = _bars(state, move.by)
    if not any(move.name in bars for bars in by_phase.values()):
        raise Refusal("not_your_move")
    bar = by_phase[state.phase].get(move.name)
    code = bar(state, move.by) if bar else f"not_during_{state.phase}"
    if code == "too_far_apart":
        raise Refusal(code, pairs=too_far_apart(state.seats, state.ties))
    if code:
        raise Refusal(code)


def check(state: State, move: Move) -> None:
    """Refuse any move that `offers` does not list."""
    _check_bar(state, move)
    _check_fresh(state, move)
    choices = _choices(state, move.name, move.by)
    match move:
        case moves.PassAct() if not move.measures:
            raise Refusal("no_measures")
        case moves.Relate() if move.other not in choices:
            raise Refusal("cannot_relate")
        case moves.Frame() if not move.cast or not set(move.cast) <= set(choices):
            raise Refusal("cannot_cast")
        case moves.Ask() if move.of not in choices:
            raise Refusal("cannot_ask")
        case moves.Accuse() if move.target is not None and move.target not in choices:
            raise Refusal("cannot_accuse")
