"""Applies stored events. Nothing is judged here, so old logs survive changes to the rules."""

from msgspec.structs import asdict, replace

from games.contract import Event
from games.thought_police import events
from games.thought_police.state import Question, Scene, State, Verdict


def evolve(state: State, event: Event, line: int) -> State:
    match event:
        case events.ActPassed(act):
            return replace(state, act=act)
        case events.SettingChosen():
            return replace(state, setting_line=line)
        case events.CardWritten(by):
            return replace(state, cards={**state.cards, by: line})
        case events.Related(by, other):
            return replace(state, ties={**state.ties, (min(by, other), max(by, other)): line})
        case events.Dealt(telepaths):
            return replace(state, telepaths=telepaths, round=1)
        case events.Framed(by, cast):
            scene = Scene(line, state.round, len(state.closed) + 1, by, cast)
            return replace(state, scene=scene, turns_used=state.turns_used | {by}, price_open=False)
        case events.Passed(by):
            return replace(state, turns_used=state.turns_used | {by}, price_open=False)
        case events.SceneClosed(outcome, price) if state.scene:
            closed = (*state.closed, replace(state.scene, outcome=outcome, price=price))
            return replace(state, scene=None, closed=closed, price_open=price is not None)
        case events.PriceNamed() if price := state.closed[-1].price:
            priced = replace(state.closed[-1], price=replace(price, line=line))
            return replace(state, closed=(*state.closed[:-1], priced), price_open=False)
        case events.Accused(by, target):
            named = {seat: t for seat, t in {**state.accusations, by: target}.items() if t}
            return replace(state, accusations=named, accusations_line=line)
        case events.VerdictGiven():
            involved = {*state.accusations, event.accused}
            stayed_out = tuple(seat for seat in state.free if seat not in involved)
            verdict = Verdict(line, state.round, stayed_out=stayed_out, **asdict(event))
            return replace(state, verdicts=(*state.verdicts, verdict), price_open=False)
        case events.Narrated(by):
            return _amend(state, narration=(*state.verdicts[-1].narration, (by, line)))
        case events.Hoped(by):
            state = replace(state, hopes={**state.hopes, by: line})
            return _amend(state, new_hopes=state.verdicts[-1].new_hopes | {by})
        case events.RoundBegan():
            return replace(state, round=state.round + 1, turns_used=frozenset(), accusations={})
        case events.Revealed():
            return replace(state, over=True)
    assert state.scene
    return replace(state, scene=_evolve_scene(state.scene, event, line))


def _amend(state: State, **changes: object) -> State:
    return replace(state, verdicts=(*state.verdicts[:-1], replace(state.verdicts[-1], **changes)))


def _evolve_scene(scene: Scene, event: Event, line: int) -> Scene:
    match event:
        case events.Asked(by, of):
            return replace(scene, questions=(*scene.questions, Question(by, of, line)))
        case events.Answered(by):
            # One answer serves everyone who has asked since the last.
            questions = tuple(
                replace(asked, answer_line=asked.answer_line or line) if asked.of == by else asked
                for asked in scene.questions
            )
            return replace(scene, questions=questions)
        case events.Agreed(by):
            return replace(scene, agreed=scene.agreed | {by})
        case events.Tossed(by, coin):
            return replace(scene, blocker=by, coin=coin)
    raise TypeError(event)
