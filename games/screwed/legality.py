"""Who may do what, and when. Buttons and validation both come from the tables below.

A bar returns the code of whatever stops a seat from making a move, or None.
"""

from collections.abc import Callable

from games.contract import CLOCK, Move, Offer, Refusal
from games.screwed.moves import Challenge, Join, Object, Spend
from games.screwed.state import GM, MAX_VOICES, Scene, State

Bar = Callable[[State, str], str | None]


def _in_scene(bar: Callable[[State, Scene, str], str | None]) -> Bar:
    return lambda state, seat: bar(state, state.scene, seat) if state.scene else "no_scene"


def _between_scenes(state: State, seat: str) -> str | None:
    return "scene_open" if state.scene else None


def _unsettled(scene: Scene) -> str | None:
    if scene.timed_out:
        return "timed_out"
    if not scene.thoughts:
        return "no_plan"
    return "contest_open" if scene.contest else None


def _cannot_act(state: State, scene: Scene, seat: str, *laps: int) -> str | None:
    """Free order limits each voice's actions; taking turns limits who acts, and on which laps."""
    if not state.takes_turns:
        return None if state.actions_left(seat) else "no_actions"
    if scene.turn != seat:
        return "not_your_turn" if scene.turn else "laps_done"
    return None if scene.lap in laps else "wrong_lap"


@_in_scene
def _open(state: State, scene: Scene, seat: str) -> str | None:
    if scene.timed_out:
        return "timed_out"
    return "already_opened" if scene.thoughts else None


@_in_scene
def _object(state: State, scene: Scene, seat: str) -> str | None:
    return _unsettled(scene) or ("frozen" if scene.frozen else None)


@_in_scene
def _add_thought(state: State, scene: Scene, seat: str) -> str | None:
    return _object(state, seat) or _cannot_act(state, scene, seat, 1, 2)


@_in_scene
def _pass(state: State, scene: Scene, seat: str) -> str | None:
    if not state.takes_turns:
        return "no_turns"
    return _unsettled(scene) or _cannot_act(state, scene, seat, 1, 2, 3)


@_in_scene
def _say_no(state: State, scene: Scene, seat: str) -> str | None:
    own_freeze = "own_freeze" if scene.frozen_by == seat else None
    return _unsettled(scene) or own_freeze or _cannot_act(state, scene, seat, 3)


def _side(state: State, seat: str) -> str | None:
    if state.contest is None or state.contest.rolls is not None:
        return "sides_closed"
    return "own_challenge" if state.contest.by == seat else None


def _roll(state: State, seat: str) -> str | None:
    return None if state.contest and state.contest.succeeds is None else "nothing_to_roll"


def _spend(state: State, seat: str) -> str | None:
    if state.contest is None or not state.contest.rolls:
        return "nothing_to_reroll"
    return None if state.tokens[seat] else "no_tokens"


def _settle(state: State, seat: str) -> str | None:
    if state.contest is None:
        return "nothing_to_settle"
    return "roll_first" if state.contest.succeeds is None else None


@_in_scene
def _consequences(state: State, scene: Scene, seat: str) -> str | None:
    return None if scene.timed_out else _unsettled(scene)


def _join(state: State, seat: str) -> str | None:
    if state.contest:
        return "contest_open"
    if state.scene and state.takes_turns:
        return "scene_open"
    return "table_full" if len(state.seats) >= MAX_VOICES else None


_VOICE: dict[str, Bar] = {
    "open": _open,
    "build": _add_thought,
    "object": _object,
    "challenge": _add_thought,
    "side": _side,
    "no": _say_no,
    "spend": _spend,
    "pass": _pass,
}
_CLOCK: dict[str, Bar] = {"timeout": _open, "roll": _roll, "settle": _settle}
_GM: dict[str, Bar] = {
    **_CLOCK,
    "scene": _between_scenes,
    "consequences": _consequences,
    "abandon": _in_scene(lambda state, scene, seat: None),
    "join": _join,
    "end": _between_scenes,
}


def _bars(state: State, seat: str) -> dict[str, Bar]:
    if seat in state.tokens:
        return _VOICE
    return {GM: _GM, CLOCK: _CLOCK}.get(seat, {})


def _choices(state: State, name: str, seat: str) -> tuple[int | str, ...]:
    if state.scene and name == "object":
        return tuple(
            thought.number
            for thought in state.scene.plan
            if thought.kind == "build" and thought.by != seat and thought.objector is None
        )
    if state.scene and name == "challenge":
        return tuple(thought.number for thought in state.scene.plan)
    if state.contest and name == "spend":
        return tuple(roll.seat for roll in state.contest.rolls or ())
    return ()


def offers(state: State, seat: str) -> list[Offer]:
    if state.over:
        return []
    allowed = [
        Offer(name, seat, _choices(state, name, seat))
        for name, bar in _bars(state, seat).items()
        if bar(state, seat) is None
    ]
    return [offer for offer in allowed if offer.choices or offer.move != "object"]


def context(state: State) -> dict[str, int]:
    return {
        "scene": state.scene.line if state.scene else 0,
        "dice": state.contest.line if state.contest else 0,
    }


def _check_fresh(state: State, move: Move) -> None:
    now = context(state)
    seen = now | move.context
    if seen["scene"] != now["scene"]:
        raise Refusal("stale_scene")
    if seen["dice"] != now["dice"] and move.name in ("side", "roll", "spend", "settle"):
        raise Refusal("stale_dice")


def check(state: State, move: Move) -> None:
    """Refuse any move that `offers` does not list."""
    if state.over:
        raise Refusal("game_over")
    bar = _bars(state, move.by).get(move.name)
    if bar is None:
        raise Refusal("not_your_move")
    if code := bar(state, move.by):
        raise Refusal(code)
    _check_fresh(state, move)
    choices = _choices(state, move.name, move.by)
    match move:
        case Object() if move.thought not in choices:
            raise Refusal("cannot_object", thought=move.thought)
        case Challenge() if not set(move.keep) <= set(choices):
            raise Refusal("cannot_keep")
        case Spend() if move.on not in choices:
            raise Refusal("roll_does_not_count")
        case Join() if move.seat in (*state.seats, GM, CLOCK, ""):
            raise Refusal("seat_taken")
