from collections import Counter
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from debrief.moments.shapes import Moment, Passage, Quote, pivoted
from games.screwed.views import SceneView, ThoughtView
from sessions_app.content.lesson import Lesson
from sessions_app.wording.screwed import fate

# More than this is too much to read out.
LONGEST_PLAN = 5
# Horatio's thoughts are fair already, which leaves little to ask about them.
FAIR_VOICE = "horatio"
_OF_A_THOUGHT = ("scene", "voice", "other", "objections")
FACTS = {
    "outcome": ("scene",),
    "freeze": ("scene",),
    "spent": ("scene", "tokens"),
    "loudest": ("voice", "kept", "total"),
    "pivot": ("scene", "voice"),
    **dict.fromkeys(("stayed", "pushed_away", "overturned", "thought"), _OF_A_THOUGHT),
}


def counts(lesson: Lesson, story: Sequence[SceneView], base: int) -> dict[str, int]:
    scenes = [scene for scene in story if scene.line > base]
    thoughts = [thought for scene in scenes for thought in scene.thoughts]
    return {
        _("Scenes"): len(scenes),
        _("Thoughts"): len(thoughts),
        _("Struck out"): sum(thought.struck for thought in thoughts),
    }


def transcript(lesson: Lesson, story: Sequence[SceneView], base: int) -> list[Passage]:
    return [
        Passage(_("Scene %d") % scene.number, _quotes(lesson, scene, scene.thoughts, ending=True))
        for scene in story
        if scene.line > base
    ]


def moments(lesson: Lesson, story: Sequence[SceneView], base: int) -> list[Moment]:
    story = [scene for scene in story if scene.line > base]
    objections = _objections([thought for scene in story for thought in scene.thoughts])
    found = list(_loudest(lesson, story))
    for scene in story:
        found += [*_of_scene(lesson, scene), *_of_thoughts(lesson, scene, objections)]
    return found


def _loudest(lesson: Lesson, story: Sequence[SceneView]) -> Iterator[Moment]:
    kept = [thought for scene in story for thought in scene.thoughts if thought.fate == "plan"]
    (voice, most), (_next, fewer), *_rest = [
        *Counter(t.by for t in kept).most_common(),
        *[("", 0)] * 2,
    ]
    if most > max(fewer, 1):
        facts = {"voice": lesson.names[voice], "kept": str(most), "total": str(len(kept))}
        quotes = tuple(_thought(lesson, t) for t in kept if t.by == voice)[-LONGEST_PLAN:]
        yield Moment("loudest", _("The voice that won most"), 35, (0, 0), facts, quotes)


def _of_scene(lesson: Lesson, scene: SceneView) -> Iterator[Moment]:
    plan = [thought for thought in scene.thoughts if thought.fate == "plan"][-LONGEST_PLAN:]
    quotes = _quotes(lesson, scene, plan, ending=True)
    about, facts = (scene.line, 0), {"scene": str(scene.number)}
    for number, count in Counter(scene.spends).items():
        fought = [thought for thought in scene.thoughts if thought.number == number]
        tokens = ngettext("%d token", "%d tokens", count) % count
        yield Moment(
            "spent",
            _("Tokens spent to force it"),
            42 + 5 * count,
            (scene.line, fought[0].line if fought else 1),
            facts | {"tokens": tokens},
            _quotes(lesson, scene, fought or plan),
        )
    for thought in plan:
        if thought.text and thought.by != FAIR_VOICE:
            # Marked apart from the thought itself: a retake is worth having even of a used one.
            pivot, voice = (-scene.line, thought.line), {"voice": lesson.names[thought.by]}
            weight = 20 + thought.resisted + (scene.consequences is not None)
            yield Moment("pivot", "", weight, pivot, facts | voice, pivoted(quotes, thought.line))
    if scene.frozen:
        yield Moment("freeze", _("A freeze"), 40 + len(plan), about, facts, quotes)
    elif plan and scene.consequences is not None:
        title = _("The plan, and what really happened")
        yield Moment("outcome", title, 30 + len(plan), about, facts, quotes)


def _of_thoughts(lesson: Lesson, scene: SceneView, objections: str) -> Iterator[Moment]:
    names = lesson.names
    for thought in scene.thoughts:
        about = (scene.line, thought.line)
        facts = {
            "scene": str(scene.number),
            "voice": names[thought.by],
            "other": names.get(thought.objector or "", ""),
            "objections": objections,
        }
        quotes = _quotes(lesson, scene, [thought])
        if thought.fate == "pushed_away":
            yield Moment("pushed_away", _("A thought pushed away"), 50, about, facts, quotes)
        elif thought.resisted:
            yield Moment("stayed", _("A thought that wouldn’t go"), 60, about, facts, quotes)
        elif replaced := [old for old in scene.thoughts if old.overturned_by == thought.number]:
            both = _quotes(lesson, scene, [*replaced[-LONGEST_PLAN:], thought])
            yield Moment("overturned", _("A plan overturned"), 55, about, facts, both)
        weight = 0 if thought.by == FAIR_VOICE else 10 + (thought.fate == "plan")
        yield Moment("thought", "", weight, about, facts, quotes)


def _objections(thoughts: Sequence[ThoughtView]) -> str:
    stayed = sum(thought.resisted for thought in thoughts)
    tried = stayed + sum(thought.fate == "pushed_away" for thought in thoughts)
    if tried < 2:
        return ""
    sentence = _("Your table tried to push away %(tried)d thoughts, and %(stayed)d stayed.")
    return sentence % {"tried": tried, "stayed": stayed}


def _thought(lesson: Lesson, t: ThoughtView) -> Quote:
    name = lesson.names[t.by]
    return Quote("thought", name, t.text, t.by, t.number, t.struck, fate(lesson, t), t.line)


def _quotes(
    lesson: Lesson, scene: SceneView, thoughts: Sequence[ThoughtView], ending: bool = False
) -> tuple[Quote, ...]:
    quotes = [Quote("scene", _("Scene %d") % scene.number, scene.text, line=scene.line)]
    quotes += [_thought(lesson, thought) for thought in thoughts]
    note = _("%s froze") % lesson.lead if scene.frozen else ""
    if ending and scene.consequences is not None:
        label, line = _("What really happened"), scene.consequences_line
        quotes.append(Quote("outcome", label, scene.consequences, note=note, line=line))
    elif ending and not scene.open:
        quotes.append(Quote("fact", _("No ending"), _("The scene stopped here."), note=note))
    return tuple(quotes)
