from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from debrief.moments.shapes import Moment, Passage, Quote
from games.screwed.views import SceneView, ThoughtView
from sessions_app.content.lesson import Lesson
from sessions_app.wording.screwed import fate

# More than this is too much to read out.
LONGEST_PLAN = 5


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
    return [
        moment
        for scene in story
        for moment in (*_of_scene(lesson, scene), *_of_thoughts(lesson, scene, objections))
    ]


def _of_scene(lesson: Lesson, scene: SceneView) -> Iterator[Moment]:
    plan = [thought for thought in scene.thoughts if thought.fate == "plan"][-LONGEST_PLAN:]
    quotes = _quotes(lesson, scene, plan, ending=True)
    about, facts = (scene.line, 0), {"scene": str(scene.number)}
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
        # Horatio's thoughts are fair already, which leaves little to ask about them.
        weight = 0 if thought.by == "horatio" else 10 + (thought.fate == "plan")
        yield Moment("thought", "", weight, about, facts, quotes)


def _objections(thoughts: Sequence[ThoughtView]) -> str:
    stayed = sum(thought.resisted for thought in thoughts)
    tried = stayed + sum(thought.fate == "pushed_away" for thought in thoughts)
    if tried < 2:
        return ""
    sentence = _("Your table tried to push away %(tried)d thoughts, and %(stayed)d stayed.")
    return sentence % {"tried": tried, "stayed": stayed}


def _quotes(
    lesson: Lesson, scene: SceneView, thoughts: Sequence[ThoughtView], ending: bool = False
) -> tuple[Quote, ...]:
    names = lesson.names
    quotes = [Quote("scene", _("Scene %d") % scene.number, scene.text)]
    quotes += [
        Quote("thought", names[t.by], t.text, t.by, t.number, t.struck, fate(lesson, t), t.line)
        for t in thoughts
    ]
    note = _("%s froze") % lesson.lead if scene.frozen else ""
    if ending and scene.consequences is not None:
        quotes.append(Quote("outcome", _("What really happened"), scene.consequences, note=note))
    elif ending and not scene.open:
        quotes.append(Quote("fact", _("No ending"), _("The scene stopped here."), note=note))
    return tuple(quotes)
