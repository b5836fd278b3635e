"""What a legal move brings about."""

from games.chance import Chance
from games.contract import Event, Move, Refusal
from games.screwed import events, legality, moves
from games.screwed.state import Contest, Fate, Scene, State


def decide(state: State, move: Move, chance: Chance) -> list[Event]:
    legality.check(state, move)
    rolls = chance.roll(_rollers(state, move))
    match move:
        case moves.SetScene():
            return [events.SceneSet(_order(state, chance))]
        case moves.Open():
            return [events.ThoughtAdded(move.by, "open")]
        case moves.TimeOut():
            return [events.TimedOut()]
        case moves.Build():
            return [events.ThoughtAdded(move.by, "build")]
        case moves.Object():
            return [events.Objected(move.by, move.thought, rolls[0])]
        case moves.Challenge():
            return [events.Challenged(move.by, tuple(sorted(set(move.keep))))]
        case moves.Side():
            return [events.SideTaken(move.by, move.backs)]
        case moves.CallRoll():
            return [events.Rolled(rolls)]
        case moves.SayNo():
            return [events.SaidNo(rolls[0])]
        case moves.Spend():
            return [events.Rerolled(move.by, rolls[0])]
        case moves.Settle() if state.scene and state.contest:
            return [_settle(state.scene, state.contest)]
        case moves.Pass() if state.scene:
            return [events.Passed(move.by, paid=state.scene.lap > 1)]
        case moves.Consequences():
            return [events.SceneClosed()]
        case moves.Abandon():
            return [events.SceneClosed(abandoned=True)]
        case moves.Join():
            return [events.VoiceJoined(move.seat)]
        case moves.End():
            return [events.Ended()]
    raise TypeError(move)


def _order(state: State, chance: Chance) -> tuple[str, ...]:
    if state.options.turn_order != "shuffled":
        return state.seats if state.takes_turns else ()
    order = chance.draw("order", lambda generator: generator.sample(state.seats, len(state.seats)))
    if sorted(order) != sorted(state.seats):
        raise Refusal("bad_order")
    return order


def _rollers(state: State, move: Move) -> list[str]:
    match move:
        case moves.Object() if state.scene:
            return [state.scene.thoughts[move.thought - 1].by]
        case moves.CallRoll():
            return state.due_to_roll()
        case moves.SayNo():
            return [move.by]
        case moves.Spend():
            return [move.on]
    return []


def _settle(scene: Scene, contest: Contest) -> events.Settled:
    won = bool(contest.succeeds)
    # Where voices take turns, passing earns the tokens that objecting and saying no otherwise do.
    for_trying = () if scene.order else (contest.by,)
    if contest.thought is None:
        frozen_by = scene.frozen_by
        if won:
            frozen_by = None if scene.frozen else contest.by
        return events.Settled(won, paid=for_trying, frozen_by=frozen_by)
    fates: list[tuple[int, Fate]]
    if contest.kind == "object":
        author = scene.thoughts[contest.thought - 1].by
        fates = [(contest.thought, "pushed_away")] if won else []
        return events.Settled(won, paid=(*for_trying, author), fates=tuple(fates))
    if not won:
        return events.Settled(won, paid=(contest.by,), fates=((contest.thought, "outvoted"),))
    fates = [(old.number, "overturned") for old in scene.plan if old.number not in contest.keep]
    return events.Settled(won, paid=(), fates=(*fates, (contest.thought, "plan")))
