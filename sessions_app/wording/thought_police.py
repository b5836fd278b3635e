from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from games.thought_police.views import FramedScene, Secret, VerdictView
from sessions_app.content.lesson import Lesson
from sessions_app.wording import listed

REFUSALS = {
    "seat_count": _("The game needs %(least)d to %(most)d characters."),
    "no_act": _("Decide the Act before the deal."),
    "no_setting": _("Choose the setting before the deal."),
    "cards_missing": _("Every character needs a card before the deal."),
    "too_far_apart": _(
        "These characters are too far apart: %(pairs)s. "
        "Relate them to each other, or to someone they both know."
    ),
    "turn_used": _("This character has had their turn in this round."),
    "coin_tossed": _("The coin has been tossed, so the talking is over."),
    "not_asked": _("Nobody is waiting to hear what this character thinks."),
    "not_in_cast": _("Only someone who was cast in this scene can do that."),
    "not_your_choice": _("Only a blocker who has tossed tails gets to choose."),
    "no_price": _("There is no price for this character to name."),
    "outed": _("This character has been found out, so they can’t accuse anyone."),
    "not_rewarded": _("Only a character who has just won their hope gets a new one."),
    "hopes_missing": _("Everyone who won their hope needs a new one first."),
    "not_during_setup": _("That comes after the deal."),
    "not_during_scenes": _("That can’t be done while scenes are being played."),
    "not_during_accusing": _("The scenes are over for this round. It’s time for accusations."),
    "not_during_aftermath": _("The verdict is in. That has to wait for the next round."),
    "stale_accusations": _("An accusation changed just now. Have a look, then try again."),
    "no_measures": _("The Act needs at least one measure."),
    "cannot_relate": _("Choose another player’s character."),
    "cannot_cast": _("Cast at least one other character who is still free."),
    "cannot_ask": _("You can only ask another free character who is in the scene."),
    "cannot_accuse": _("You can only accuse another character who is still free."),
    "bad_deal": _("That deal doesn’t fit this table and its options."),
}

HAPPENINGS = {
    "act": _("The Act was passed."),
    "setting": _("The setting was chosen."),
    "card": _("%(by)s’s card was written."),
    "relate": _("%(by)s and %(other)s were given a relationship."),
    "deal": _("The secret was dealt. Round 1 began."),
    "frame": _("%(by)s opened scene %(scene)d."),
    "pass": _("%(by)s passed."),
    "ask": _("%(by)s asked what %(other)s was really thinking."),
    "answer": _("%(by)s answered."),
    "agree": _("%(by)s agreed."),
    "met": _("%(by)s agreed, and the drive was met."),
    "heads": _("%(by)s blocked. Heads: the block held."),
    "tails": _("%(by)s blocked. Tails: someone has to pay."),
    "met_at_a_price": _("%(by)s gave way, at a price for %(other)s."),
    "blocked_at_a_price": _("%(other)s held out, at a price that %(by)s names."),
    "abandon": _("Scene %(scene)d was closed as it stood."),
    "price": _("%(by)s named the price."),
    "accuse": _("%(by)s accused %(other)s."),
    "withdraw": _("%(by)s withdrew their accusation."),
    "outed": _("%(other)s was %(outed)s."),
    "cleared": _("%(other)s was accused, and cleared."),
    "quiet": _("Nobody was accused. It was a quiet round."),
    "narrate": _("%(by)s told what came of the verdict."),
    "hope": _("%(by)s chose a new hope."),
    "round": _("The next round began."),
    "end": _("The game ended, and the secret was revealed."),
}


def secret(lesson: Lesson, told: Secret) -> str:
    """The two are the same shape, so that a glance at a neighbour's screen tells nothing."""
    sentence = (
        gettext("You have the Gift: %(gift)s. You may lie about your thoughts.")
        if told.gifted
        else gettext("You lack the Gift: %(gift)s. Always tell your true thoughts.")
    )
    return sentence % lesson.options


def outcome(lesson: Lesson, scene: FramedScene) -> str:
    framer = lesson.names[scene.framer]
    if scene.outcome is None:
        return gettext("The scene stopped here.")
    if scene.outcome == "met":
        result = gettext("%s got what they wanted.") % framer
    else:
        result = gettext("%(blocker)s blocked %(framer)s.") % {
            "blocker": lesson.names[scene.blocker or ""],
            "framer": framer,
        }
    if scene.price is None:
        return result
    return f"{result} {gettext('%s pays a price.') % lesson.names[scene.price.paid_by]}"


def verdict(lesson: Lesson, given: VerdictView) -> str:
    if given.accused is None:
        return gettext(HAPPENINGS["quiet"])
    sentence = (
        gettext("%(accusers)s accused %(accused)s, who was %(outed)s.")
        if given.outed
        else gettext("%(accusers)s accused %(accused)s, who was cleared.")
    )
    accusers = listed(lesson.names, given.accusers)
    return sentence % {**lesson.terms, "accusers": accusers, "accused": lesson.names[given.accused]}


def reveal(lesson: Lesson, telepaths: tuple[str, ...]) -> str:
    if not telepaths:
        return gettext("Nobody had the Gift at all.")
    return gettext("%s had the Gift.") % listed(lesson.names, telepaths)
