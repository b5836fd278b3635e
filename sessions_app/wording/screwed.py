from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_noop as _

from games.screwed.views import ThoughtView
from sessions_app.content.lesson import Lesson

REFUSALS = {
    "timed_out": _("Nobody opened in time, so this scene can only be closed."),
    "already_opened": _("Someone else gave the first thought. You can build on it instead."),
    "no_plan": _("The scene needs a first thought before that."),
    "contest_open": _("Wait until the dice are settled, then try again."),
    "frozen": _("%(lead)s is frozen. Someone has to say no to the no first."),
    "no_actions": _("This voice has used all its actions for the scene."),
    "own_freeze": _("You froze %(lead)s, so another voice has to undo it."),
    "sides_closed": _("There is no side to pick right now."),
    "own_challenge": _("It’s your challenge, so you’re already for it."),
    "nothing_to_roll": _("There is nothing to roll for right now."),
    "nothing_to_reroll": _("There is no roll to spend a token on right now."),
    "no_tokens": _("You have no tokens to spend."),
    "roll_does_not_count": _("That voice has no roll that counts here."),
    "nothing_to_settle": _("There is nothing to settle."),
    "roll_first": _("Roll the dice first."),
    "cannot_object": _(
        "You can’t object to thought %(thought)d. Objections are for another voice’s "
        "addition that is still in the plan, once each."
    ),
    "cannot_keep": _("You can only keep thoughts that are still in the plan."),
    "not_your_turn": _("It’s another voice’s turn."),
    "laps_done": _("All three laps are done. The game master tells what happens."),
    "wrong_lap": _("Build or challenge on the first two laps, and say no on the third."),
    "no_turns": _("Nobody takes turns at this table, so there is nothing to pass."),
    "bad_order": _("The order must list every voice once."),
    "table_full": _("The table is full."),
    "seat_count": _("The game needs %(least)d to %(most)d voices."),
    "stale_dice": _("The dice changed before that arrived. Have a look, then try again."),
}

HAPPENINGS = {
    "scene": _("Scene %(scene)d began."),
    "open": _("%(by)s gave the first thought."),
    "build": _("%(by)s added thought %(thought)d."),
    "pass": _("%(by)s passed."),
    "timeout": _("Nobody spoke up in time, so %(lead)s froze."),
    "object": _("%(by)s objected to thought %(thought)d, and %(other)s rolled %(total)d."),
    "challenge": _("%(by)s challenged the plan with thought %(thought)d."),
    "backs": _("%(by)s backed the challenge."),
    "opposes": _("%(by)s sided against the challenge."),
    "roll": _("The voices rolled for the challenge."),
    "unopposed": _("Nobody was against the challenge."),
    "no": _("%(by)s said no, and rolled %(total)d."),
    "no_to_no": _("%(by)s said no to the no, and rolled %(total)d."),
    "spend": _("%(by)s spent a token, and %(other)s rolled again: %(total)d."),
    "stayed": _("Thought %(thought)d stayed in the plan."),
    "pushed_away": _("Thought %(thought)d was pushed away."),
    "challenge_won": _("%(by)s’s challenge won, and the plan changed."),
    "challenge_lost": _("%(by)s’s challenge lost, and the plan stood."),
    "froze": _("%(by)s’s no worked: %(lead)s froze."),
    "carried_on": _("%(by)s’s no didn’t stop %(lead)s."),
    "thawed": _("%(by)s got %(lead)s moving again."),
    "still_frozen": _("%(lead)s stayed frozen."),
    "consequences": _("Scene %(scene)d ended with what really happened."),
    "abandon": _("Scene %(scene)d was closed as it stood."),
    "join": _("%(by)s joined the table."),
    "end": _("The game ended."),
}


def fate(lesson: Lesson, thought: ThoughtView) -> str:
    objector = lesson.names[thought.objector] if thought.objector else ""
    match thought.fate:
        case "pushed_away":
            return gettext("Pushed away by %s") % objector
        case "outvoted":
            return gettext("Challenge lost")
        case "overturned":
            return gettext("Overturned by thought %d") % (thought.overturned_by or 0)
        case "proposed":
            return gettext("Challenge, not settled")
    if thought.resisted:
        return gettext("Stayed when %s objected") % objector
    return gettext("Challenge won") if thought.kind == "challenge" else ""


def earned(count: int) -> str:
    return ngettext("%s earned a token.", "%s each earned a token.", count)
