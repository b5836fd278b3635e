"""What may be shown of one move."""

from collections.abc import Sequence

from games.contract import Event
from games.happening import Happening
from games.screwed import events
from games.screwed.state import Contest, Scene, State


def recount(before: State, happened: Sequence[Event]) -> Happening:
    (event,) = happened
    number = len(before.closed) + 1
    match event:
        case events.SceneSet():
            return Happening("scene", number)
        case events.VoiceJoined(seat):
            return Happening("join", len(before.scenes), seat)
        case events.Ended():
            return Happening("end", len(before.closed))
    assert before.scene
    next_thought = len(before.scene.thoughts) + 1
    match event:
        case events.ThoughtAdded(by, kind):
            return Happening(kind, number, by, thought=next_thought)
        case events.Challenged(by):
            return Happening("challenge", number, by, thought=next_thought)
        case events.Passed(by, earned):
            return Happening("pass", number, by, paid=(by,) if earned else ())
        case events.TimedOut():
            return Happening("timeout", number)
        case events.Objected(by, thought, roll):
            return Happening("object", number, by, roll.seat, thought, (roll,))
        case events.SideTaken(by, backs):
            return Happening("backs" if backs else "opposes", number, by)
        case events.Rolled(rolls):
            return Happening("roll" if rolls else "unopposed", number, rolls=rolls)
        case events.SaidNo(roll):
            kind_of_no = "no_to_no" if before.scene.frozen else "no"
            return Happening(kind_of_no, number, roll.seat, rolls=(roll,))
        case events.Rerolled(by, roll):
            return Happening("spend", number, by, roll.seat, rolls=(roll,))
        case events.Settled(succeeded, paid) if contest := before.contest:
            outcome = _outcome(before.scene, contest, succeeded)
            rolls = contest.rolls or ()
            return Happening(outcome, number, contest.by, None, contest.thought, rolls, paid)
        case events.SceneClosed(abandoned):
            return Happening("abandon" if abandoned else "consequences", number)
    raise TypeError(event)


def _outcome(scene: Scene, contest: Contest, succeeded: bool) -> str:
    if contest.kind == "object":
        return "pushed_away" if succeeded else "stayed"
    if contest.kind == "challenge":
        return "challenge_won" if succeeded else "challenge_lost"
    if scene.frozen:
        return "thawed" if succeeded else "still_frozen"
    return "froze" if succeeded else "carried_on"
