from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from debrief.moments.shapes import Moment, Passage, Quote, pivoted
from games.thought_police.views import FramedScene, QuestionView, Story, VerdictView
from sessions_app.content.lesson import Lesson
from sessions_app.wording import listed
from sessions_app.wording import thought_police as wording

FACTS = {
    "pivot": ("scene", "voice"),
    **dict.fromkeys(("said_thought", "price"), ("scene", "voice", "other")),
    **dict.fromkeys(
        ("innocent", "gained", "stayed_out"), ("round", "voice", "accusers", "bystanders")
    ),
}


def _since(story: Story, base: int) -> tuple[list[FramedScene], list[VerdictView]]:
    today = [episode for episode in story.episodes if episode.line > base]
    scenes = [episode for episode in today if isinstance(episode, FramedScene)]
    return scenes, [episode for episode in today if isinstance(episode, VerdictView)]


def counts(lesson: Lesson, story: Story, base: int) -> dict[str, int]:
    scenes, verdicts = _since(story, base)
    return {
        _("Scenes"): len(scenes),
        _("Thoughts asked"): sum(len(scene.questions) for scene in scenes),
        _("Accused"): sum(verdict.accused is not None for verdict in verdicts),
    }


def transcript(lesson: Lesson, story: Story, base: int) -> list[Passage]:
    passages = [
        Passage(_("Scene %d") % episode.number, _scene(lesson, episode, episode.questions, True))
        if isinstance(episode, FramedScene)
        else Passage(_("The end of round %d") % episode.round, _verdict(lesson, episode))
        for episode in story.episodes
        if episode.line > base
    ]
    if story.telepaths is not None:
        passages.append(Passage(_("The reveal"), (_reveal(lesson, story.telepaths),)))
    return passages


def moments(lesson: Lesson, story: Story, base: int) -> list[Moment]:
    scenes, verdicts = _since(story, base)
    found = [moment for scene in scenes for moment in _of_scene(lesson, scene)]
    found += [moment for verdict in verdicts for moment in _of_verdict(lesson, verdict)]
    if story.telepaths is None:
        return found
    # The reveal sheds new light on the verdicts of earlier sessions too.
    for verdict in _since(story, 0)[1]:
        if verdict.accused and verdict.accused not in story.telepaths:
            quotes = (*_verdict(lesson, verdict), _reveal(lesson, story.telepaths))
            facts, weight = _facts(lesson, verdict), 70 + verdict.outed
            title = _("An innocent accused")
            found.append(Moment("innocent", title, weight, (verdict.line, 0), facts, quotes))
    return found


def _of_scene(lesson: Lesson, scene: FramedScene) -> Iterator[Moment]:
    names, facts = lesson.names, {"scene": str(scene.number)}
    for asked in scene.questions:
        if asked.thought is not None:
            yield Moment(
                "said_thought",
                _("Said, and thought"),
                50 + 10 * bool(asked.said),
                (scene.line, asked.line),
                facts | {"voice": names[asked.of], "other": names[asked.by]},
                _scene(lesson, scene, [asked]),
            )
        if asked.thought:
            quotes = pivoted(_scene(lesson, scene, [asked], ending=True), asked.answer_line)
            about, voice = (-scene.line, asked.line), {"voice": names[asked.of]}
            yield Moment("pivot", "", 20 + bool(scene.price), about, facts | voice, quotes)
    if price := scene.price:
        yield Moment(
            "price",
            _("A price paid"),
            45,
            (scene.line, 0),
            facts | {"voice": names[price.paid_by], "other": names[price.named_by]},
            _scene(lesson, scene, (), ending=True),
        )


def _of_verdict(lesson: Lesson, verdict: VerdictView) -> Iterator[Moment]:
    facts, quotes = _facts(lesson, verdict), _verdict(lesson, verdict)
    if verdict.outed:
        yield Moment("gained", _("Who gained"), 55, (verdict.line, 0), facts, quotes)
    if verdict.accused and verdict.stayed_out:
        title = _("Who stayed out of it")
        yield Moment("stayed_out", title, 40, (verdict.line, 1), facts, quotes)


def _facts(lesson: Lesson, verdict: VerdictView) -> dict[str, str]:
    return {
        "round": str(verdict.round),
        "voice": lesson.names.get(verdict.accused or "", ""),
        "accusers": listed(lesson.names, verdict.accusers),
        "bystanders": listed(lesson.names, verdict.stayed_out),
    }


def _scene(
    lesson: Lesson, scene: FramedScene, questions: Sequence[QuestionView], ending: bool = False
) -> tuple[Quote, ...]:
    names = lesson.names
    who = listed(names, (scene.framer, *scene.cast))
    quotes = [Quote("scene", _("Scene %d") % scene.number, scene.text, note=who, line=scene.line)]
    if scene.drive:
        label = _("%s wants") % names[scene.framer]
        quotes.append(Quote("said", label, scene.drive, scene.framer, line=scene.line))
    for asked in questions:
        if asked.said:
            label = _("%s says") % names[asked.of]
            quotes.append(Quote("said", label, asked.said, asked.of, line=asked.line))
        if asked.thought is not None:
            label = _("%s thinks") % names[asked.of]
            quotes.append(Quote("thought", label, asked.thought, asked.of, line=asked.answer_line))
    if ending and not scene.open:
        quotes.append(Quote("fact", _("Outcome"), wording.outcome(lesson, scene)))
        if scene.price and scene.price.text:
            quotes.append(Quote("outcome", _("The price"), scene.price.text, line=scene.price.line))
    return tuple(quotes)


def _verdict(lesson: Lesson, verdict: VerdictView) -> tuple[Quote, ...]:
    told = [
        Quote("said", lesson.names[seat], text, seat, line=line)
        for seat, text, line in verdict.narration
    ]
    return (Quote("fact", _("The verdict"), wording.verdict(lesson, verdict)), *told)


def _reveal(lesson: Lesson, telepaths: tuple[str, ...]) -> Quote:
    return Quote("fact", _("The truth"), wording.reveal(lesson, telepaths))
