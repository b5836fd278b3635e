"""Applies stored events. Nothing is judged here, so old logs survive changes to the rules."""

from msgspec.structs import replace

from games.contract import Event
from games.screwed import events
from games.screwed.state import Contest, Scene, State, Thought


def evolve(state: State, event: Event, line: int) -> State:
    match event:
        case events.SceneSet(order):
            return replace(state, scene=Scene(line, order=order))
        case events.VoiceJoined(seat):
            return replace(state, seats=(*state.seats, seat), tokens={**state.tokens, seat: 0})
        case events.Ended():
            return replace(state, over=True)
    assert state.scene
    match event:
        case events.SceneClosed(abandoned):
            scene = replace(
                state.scene, contest=None, consequences_line=None if abandoned else line
            )
            return replace(state, scene=None, closed=(*state.closed, scene))
        case events.Rerolled(by):
            state = replace(state, tokens={**state.tokens, by: state.tokens[by] - 1})
        case events.Passed(by, paid=True):
            state = replace(state, tokens={**state.tokens, by: state.tokens[by] + 1})
        case events.ThoughtAdded(by) | events.Challenged(by):
            counts = state.thought_counts
            state = replace(state, thought_counts={**counts, by: counts.get(by, 0) + 1})
        case events.Settled(paid=paid):
            tokens = {seat: count + (seat in paid) for seat, count in state.tokens.items()}
            state = replace(state, tokens=tokens)
    assert state.scene
    return replace(state, scene=_evolve_scene(state.scene, event, line))


def _evolve_scene(scene: Scene, event: Event, line: int) -> Scene:
    number = len(scene.thoughts) + 1
    match event:
        case events.TimedOut():
            return replace(scene, timed_out=True)
        case events.ThoughtAdded(by, kind):
            thoughts = (*scene.thoughts, Thought(number, by, kind, line))
            return replace(scene, thoughts=thoughts, actions=(*scene.actions, by))
        case events.Passed(by):
            return replace(scene, actions=(*scene.actions, by))
        case events.Challenged(by, keep):
            return replace(
                scene,
                thoughts=(*scene.thoughts, Thought(number, by, "challenge", line, "proposed")),
                actions=(*scene.actions, by),
                contest=Contest("challenge", by, line, number, keep, frozenset([by])),
            )
        case events.Objected(by, target, roll):
            thoughts = tuple(
                replace(thought, objector=by) if thought.number == target else thought
                for thought in scene.thoughts
            )
            contest = Contest("object", by, line, target, rolls=(roll,))
            return replace(scene, thoughts=thoughts, contest=contest)
        case events.SaidNo(roll):
            contest = Contest("no", roll.seat, line, rolls=(roll,))
            return replace(scene, actions=(*scene.actions, roll.seat), contest=contest)
        case events.Settled() if scene.contest:
            thoughts = tuple(_settled(thought, scene.contest, event) for thought in scene.thoughts)
            return replace(scene, thoughts=thoughts, contest=None, frozen_by=event.frozen_by)
        case events.Rerolled() if scene.contest:
            scene = replace(scene, spends=(*scene.spends, scene.contest.thought))
    assert scene.contest
    return replace(scene, contest=_evolve_contest(scene.contest, event, line))


def _settled(thought: Thought, contest: Contest, event: events.Settled) -> Thought:
    fate = dict(event.fates).get(thought.number)
    if fate == "overturned":
        return replace(thought, fate=fate, overturned_by=contest.thought)
    if fate:
        return replace(thought, fate=fate)
    return replace(thought, resisted=True) if thought.number == contest.thought else thought


def _evolve_contest(contest: Contest, event: Event, line: int) -> Contest:
    match event:
        case events.SideTaken(by, backs):
            backers = contest.backers | {by} if backs else contest.backers - {by}
            return replace(contest, backers=backers)
        case events.Rolled(rolls):
            return replace(contest, rolls=rolls, line=line)
        case events.Rerolled(roll=new):
            rolls = tuple(new if old.seat == new.seat else old for old in contest.rolls or ())
            return replace(contest, rolls=rolls, line=line)
    raise TypeError(event)
