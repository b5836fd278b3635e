from random import Random
from typing import Any

from games.contract import Offer
from games.screwed.views import ContestView, SceneView, ScrewedView
from sessions_app.content.lesson import Lesson
from sessions_app.content.scenario import Plot
from sessions_app.log.snapshot import Snapshot

Choice = dict[str, Any] | None
# A scene is worth closing once it has this many thoughts.
ENOUGH = 4


def choose(table: Snapshot, offers: list[Offer], chance: Random) -> Choice:
    view: ScrewedView = table.view()
    chance.shuffle(offers)
    by_move = {offer.move: offer for offer in offers}
    if view.contest:
        return _in_contest(view.contest, offers, by_move, chance)
    if view.scene and view.scene.open:
        return _in_scene(table.lesson, view.scene, offers, by_move, chance)
    assert isinstance(table.lesson.scenario, Plot)
    upcoming = table.lesson.scenario.scenes[view.scene.number if view.scene else 0 :]
    if upcoming and "scene" in by_move:
        return {"by": "gm", "move": "scene", "text": upcoming[0].text}
    return None


def _in_contest(
    contest: ContestView, offers: list[Offer], by_move: dict[str, Offer], chance: Random
) -> Choice:
    for offer in offers:
        if offer.move == "side" and len(contest.backers) == 1:
            return {"by": offer.by, "move": "side", "for": True}
        losing = offer.by == contest.by and contest.succeeds is False
        if offer.move == "spend" and losing and chance.random() < 0.6:
            return {"by": offer.by, "move": "spend", "on": chance.choice(offer.choices)}
    return next(({"by": "gm", "move": m} for m in ("roll", "settle") if m in by_move), None)


def _in_scene(
    lesson: Lesson, scene: SceneView, offers: list[Offer], by_move: dict[str, Offer], chance: Random
) -> Choice:
    written = lesson.scenario.scene_with(scene.text) if isinstance(lesson.scenario, Plot) else None
    ideas = written.thoughts if written else {}
    said = {thought.text for thought in scene.thoughts}
    spoken = [thought.by for thought in scene.thoughts]
    untested = len(spoken) > 1 and not any(thought.objector for thought in scene.thoughts)
    if untested and (offer := by_move.get("object")):
        return {"by": offer.by, "move": "object", "thought": offer.choices[0]}
    adding = [offer for offer in offers if offer.move in ("open", "build")]
    if adding and len(spoken) < ENOUGH:
        # The scene's own lines come first, in the order that they were written.
        order = [*ideas, *lesson.role_ids]
        offer = min(
            adding, key=lambda o: (spoken.count(o.by), o.by not in ideas or order.index(o.by) - 99)
        )
        samples = next(role.samples for role in lesson.roles if role.id == offer.by)
        lines = [ideas.get(offer.by), *chance.sample(samples, len(samples))]
        text = next((line for line in lines if line and line not in said), "")
        return {
            "by": offer.by,
            "move": "challenge" if len(spoken) == 2 else offer.move,
            "text": text,
        }
    if "no" in by_move and chance.random() < 0.2:
        return {"by": by_move["no"].by, "move": "no"}
    if "pass" in by_move:
        return {"by": by_move["pass"].by, "move": "pass"}
    if "consequences" in by_move:
        endings = written.consequences if written else ()
        return {"by": "gm", "move": "consequences", "text": chance.choice(endings or [""])}
    return None
