"""What a legal move brings about."""

from games.chance import Chance, Generator
from games.contract import Event, Move, Refusal
from games.thought_police import events, legality, moves
from games.thought_police.state import HOST, Act, Price, Reward, Scene, State


def decide(state: State, move: Move, chance: Chance) -> list[Event]:
    legality.check(state, move)
    if state.scene and (in_scene := _in_scene(state.scene, move, chance)):
        return in_scene
    match move:
        case moves.PassAct():
            once_each = (tuple(dict.fromkeys(ids)) for ids in (move.measures, move.harbouring))
            return [events.ActPassed(Act(*once_each))]
        case moves.Setting():
            return [events.SettingChosen()]
        case moves.WriteCard():
            return [events.CardWritten(move.by)]
        case moves.Relate():
            return [events.Related(move.by, move.other)]
        case moves.Deal():
            return [events.Dealt(_deal(state, chance))]
        case moves.Frame():
            return [events.Framed(move.by, tuple(s for s in state.seats if s in move.cast))]
        case moves.GiveUpTurn():
            return [events.Passed(move.by)]
        case moves.NamePrice():
            return [events.PriceNamed(move.by)]
        case moves.Accuse():
            return [events.Accused(move.by, move.target)]
        case moves.CallVerdict():
            return [_verdict(state, chance)]
        case moves.Narrate():
            return [events.Narrated(move.by)]
        case moves.NewHope():
            return [events.Hoped(move.by)]
        case moves.Continue() if not state.ending_reached:
            return [events.RoundBegan()]
        case moves.Continue() | moves.EndEarly():
            return [events.SceneClosed(), events.Revealed()] if state.scene else [events.Revealed()]
    raise TypeError(move)


def wind_up(state: State) -> Move | None:
    if state.phase in ("setup", "over"):
        return None
    return moves.AbandonScene(by=HOST) if state.scene else moves.EndEarly(by=HOST)


def _in_scene(scene: Scene, move: Move, chance: Chance) -> list[Event]:
    match move:
        case moves.Ask():
            return [events.Asked(move.by, move.of)]
        case moves.Answer():
            return [events.Answered(move.by)]
        case moves.Agree() if scene.agreed.union([move.by]).issuperset(scene.cast):
            return [events.Agreed(move.by), events.SceneClosed("met")]
        case moves.Agree():
            return [events.Agreed(move.by)]
        case moves.Block():
            tossed = events.Tossed(move.by, *chance.toss(1))
            return [tossed, events.SceneClosed("blocked")] if tossed.coin == "heads" else [tossed]
        case moves.Choose(outcome="met"):
            return [events.SceneClosed("met", Price(named_by=move.by, paid_by=scene.framer))]
        case moves.Choose():
            return [events.SceneClosed("blocked", Price(named_by=scene.framer, paid_by=move.by))]
        case moves.AbandonScene():
            return [events.SceneClosed()]
    return []


def _deal(state: State, chance: Chance) -> tuple[str, ...]:
    players = len(state.seats)
    # Each entry is equally likely, so "maybe" is a deck with one spare card.
    counts: dict[int | str, list[int]] = {
        1: [1],
        2: [2],
        "maybe": [0] + [1] * players,
        "half": [players // 2],
        "unknown": list(range(players // 2 + 1)),
    }
    possible = counts[state.options.telepaths]

    def pick(generator: Generator) -> list[str]:
        return generator.sample(state.seats, *generator.sample(possible, 1))

    drawn = chance.draw("telepaths", pick)
    telepaths = tuple(seat for seat in state.seats if seat in drawn)
    if len(telepaths) != len(drawn) or len(drawn) not in possible:
        raise Refusal("bad_deal")
    return telepaths


def _verdict(state: State, chance: Chance) -> events.VerdictGiven:
    accused, accusers = state.prevailing()
    coins = chance.toss(len(accusers))
    if "tails" not in coins:
        return events.VerdictGiven(accused, accusers, coins)
    tosses = zip(accusers, chance.toss(len(accusers)), strict=True)
    rewards = tuple(Reward(seat, price=coin == "tails") for seat, coin in tosses)
    return events.VerdictGiven(accused, accusers, coins, True, rewards)
