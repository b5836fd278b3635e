"""What may be shown of a game. Screwed has no secrets, so every seat sees the same."""

from msgspec import Struct

from games.chance import Roll
from games.contract import Words, typed_at
from games.screwed import legality
from games.screwed.state import STRUCK, ContestKind, Fate, Scene, State, Thought, ThoughtKind


class ThoughtView(Struct, frozen=True):
    number: int
    line: int
    by: str
    kind: ThoughtKind
    text: str
    fate: Fate
    struck: bool
    objector: str | None
    resisted: bool
    overturned_by: int | None


class SceneView(Struct, frozen=True):
    number: int
    line: int
    text: str
    thoughts: tuple[ThoughtView, ...]
    open: bool
    frozen: bool
    timed_out: bool
    consequences: str | None  # None while open, and if it was abandoned
    consequences_line: int | None
    spends: tuple[int | None, ...]


class ContestView(Struct, frozen=True):
    kind: ContestKind
    by: str
    thought: int | None
    keep: tuple[int, ...]
    backers: tuple[str, ...]
    rolls: tuple[Roll, ...]
    to_roll: tuple[str, ...]
    picking_sides: bool
    tied: bool
    succeeds: bool | None


class VoiceView(Struct, frozen=True):
    seat: str
    tokens: int
    actions_left: int | None  # None where voices take turns instead
    thoughts: int  # in the whole game


class ScrewedView(Struct, frozen=True, tag="screwed", tag_field="game"):
    voices: tuple[VoiceView, ...]
    scene: SceneView | None  # the latest, open or not
    contest: ContestView | None
    turn: str | None
    lap: int | None
    over: bool
    context: dict[str, int]


def _thought(thought: Thought, words: Words) -> ThoughtView:
    return ThoughtView(
        number=thought.number,
        line=thought.line,
        by=thought.by,
        kind=thought.kind,
        text=typed_at(words, thought.line),
        fate=thought.fate,
        struck=thought.fate in STRUCK,
        objector=thought.objector,
        resisted=thought.resisted,
        overturned_by=thought.overturned_by,
    )


def _scene(state: State, scene: Scene, number: int, words: Words) -> SceneView:
    closing = scene.consequences_line
    return SceneView(
        number=number,
        line=scene.line,
        text=typed_at(words, scene.line),
        thoughts=tuple(_thought(thought, words) for thought in scene.thoughts),
        open=scene is state.scene,
        frozen=scene.frozen,
        timed_out=scene.timed_out,
        consequences=None if closing is None else typed_at(words, closing),
        consequences_line=closing,
        spends=scene.spends,
    )


def _contest(state: State) -> ContestView | None:
    if (contest := state.contest) is None:
        return None
    return ContestView(
        kind=contest.kind,
        by=contest.by,
        thought=contest.thought,
        keep=contest.keep,
        backers=tuple(seat for seat in state.seats if seat in contest.backers),
        rolls=contest.rolls or (),
        to_roll=tuple(state.due_to_roll()),
        picking_sides=contest.rolls is None,
        tied=contest.tied,
        succeeds=contest.succeeds,
    )


def _voice(state: State, seat: str) -> VoiceView:
    actions_left = None if state.takes_turns else state.actions_left(seat)
    return VoiceView(seat, state.tokens[seat], actions_left, state.thought_counts.get(seat, 0))


def view(state: State, words: Words) -> ScrewedView:
    scenes = state.scenes
    return ScrewedView(
        voices=tuple([_voice(state, seat) for seat in state.seats]),
        turn=state.scene.turn if state.scene else None,
        lap=state.scene.lap if state.scene and state.takes_turns else None,
        scene=_scene(state, scenes[-1], len(scenes), words) if scenes else None,
        contest=_contest(state),
        over=state.over,
        context=legality.context(state),
    )


def story(state: State, words: Words) -> list[SceneView]:
    return [_scene(state, scene, number, words) for number, scene in enumerate(state.scenes, 1)]


def result(state: State) -> dict[str, object]:
    scenes = [
        {
            "plan": [thought.number for thought in scene.plan],
            "struck": [thought.number for thought in scene.thoughts if thought.fate in STRUCK],
            "frozen": scene.frozen,
        }
        for scene in state.scenes
    ]
    return {"tokens": dict(state.tokens), "scenes": scenes, "over": state.over}
