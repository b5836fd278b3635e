from random import Random
from typing import Any

from games.contract import Offer
from games.thought_police.views import FramedScene, ThoughtPoliceView
from sessions_app.content.cards import menu
from sessions_app.content.scenario import Cast
from sessions_app.log.snapshot import Snapshot

Choice = dict[str, Any] | None


def choose(table: Snapshot, offers: list[Offer], chance: Random) -> Choice:
    view: ThoughtPoliceView = table.view()
    chance.shuffle(offers)
    by_move = {offer.move: offer for offer in offers}
    lines = {kind: chance.choice(said) for kind, said in table.lesson.practice.items()}
    if view.phase == "setup":
        return _set_up(table, view, offers, lines, chance)
    if "price" in by_move:
        return {"by": by_move["price"].by, "move": "price", "text": lines["price"]}
    if view.scene and view.scene.open:
        return _in_scene(view, view.scene, offers, lines, chance)
    if offer := by_move.get("frame"):
        assert isinstance(table.lesson.scenario, Cast)
        ideas, played = table.lesson.scenario.ideas, view.round * 3 + len(view.turns_left)
        idea = ideas[played % len(ideas)] if ideas else None
        words = {"text": idea.text, "drive": idea.drive} if idea else {}
        return {"by": offer.by, "move": "frame", "cast": [chance.choice(offer.choices)], **words}
    return _after_scenes(table, view, offers, lines, chance) or _host(offers)


def _host(offers: list[Offer]) -> Choice:
    wanted = [offer for offer in offers if offer.move in ("deal", "verdict", "continue")]
    return {"by": wanted[0].by, "move": wanted[0].move} if wanted else None


def _set_up(
    table: Snapshot,
    view: ThoughtPoliceView,
    offers: list[Offer],
    lines: dict[str, str],
    chance: Random,
) -> Choice:
    unwritten = [card.seat for card in view.cards if card.line is None]
    for offer in offers:
        if offer.move == "card" and offer.by in unwritten:
            stakes = {
                field: chance.choice(menu(table.lesson, field, offer.by, table.seats))
                for field in ("fear", "hope")
            }
            return {"by": offer.by, "move": "card", **stakes}
        for one, other in view.too_far_apart if offer.move == "relate" else ():
            if offer.by == one:
                return {"by": one, "move": "relate", "with": other, "text": lines["tie"]}
    return _host(offers)


def _in_scene(
    view: ThoughtPoliceView,
    scene: FramedScene,
    offers: list[Offer],
    lines: dict[str, str],
    chance: Random,
) -> Choice:
    by_move = {offer.move: offer for offer in offers}
    if offer := by_move.get("answer"):
        card = next(card for card in view.cards if card.seat == offer.by)
        thought = lines["thought"].replace("[fear]", card.fear[:1].lower() + card.fear[1:])
        return {"by": offer.by, "move": "answer", "text": thought}
    if offer := by_move.get("choose"):
        return {"by": offer.by, "move": "choose", "outcome": chance.choice(["met", "blocked"])}
    if (offer := by_move.get("ask")) and not scene.questions:
        asked = next((seat for seat in scene.cast if seat in offer.choices), offer.choices[0])
        return {"by": offer.by, "move": "ask", "of": asked, "said": lines["said"]}
    undecided = [o for o in offers if o.move in ("agree", "block") and o.by not in scene.agreed]
    return {"by": undecided[0].by, "move": undecided[0].move} if undecided else None


def _after_scenes(
    table: Snapshot,
    view: ThoughtPoliceView,
    offers: list[Offer],
    lines: dict[str, str],
    chance: Random,
) -> Choice:
    accusations, verdict = dict(view.accusations), view.verdict
    for offer in offers:
        if offer.move == "accuse" and offer.by not in accusations and len(accusations) < 2:
            # Suspicion is catching.
            suspects = [seat for seat in accusations.values() if seat in offer.choices]
            if suspects or not accusations:
                target = chance.choice(suspects or offer.choices)
                return {"by": offer.by, "move": "accuse", "target": target}
        if (
            verdict
            and offer.move == "narrate"
            and offer.by == verdict.accused
            and not verdict.narration
        ):
            text = lines["outed" if verdict.outed else "cleared"]
            return {"by": offer.by, "move": "narrate", "text": text}
        if verdict and offer.move == "hope" and offer.by in verdict.owe_hopes:
            text = chance.choice(menu(table.lesson, "hope", offer.by, table.seats)[1:])
            return {"by": offer.by, "move": "hope", "text": text}
    return None
