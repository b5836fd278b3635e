"""The moves that keep a table going when nobody makes one."""

from games.contract import CLOCK, Move, Timer
from games.screwed.moves import Abandon, CallRoll, End, Settle, TimeOut
from games.screwed.state import GM, State


def timer(state: State) -> Timer | None:
    scene, contest = state.scene, state.contest
    if scene and not scene.thoughts and not scene.timed_out:
        return Timer("opening", TimeOut(by=CLOCK), scene.line)
    if contest is None:
        return None
    move = CallRoll(by=CLOCK) if contest.succeeds is None else Settle(by=CLOCK)
    can_answer = contest.rolls is None or (contest.rolls and any(state.tokens.values()))
    # With no side to pick and no token to spend, the table only needs time to read the dice.
    return Timer(
        "contest" if can_answer else "glance", move, contest.line, bool(state.due_to_roll())
    )


def wind_up(state: State) -> Move | None:
    if state.over:
        return None
    return Abandon(by=GM) if state.scene else End(by=GM)
