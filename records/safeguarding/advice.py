"""What a concern is about, and a first thing to say. None of it is a judgement of the student."""

from django.utils.translation import gettext as _

from sessions_app.models import Concern


def reason(topic: str) -> str:
    reasons = {
        "self_harm": _("It may be about self-harm or suicide."),
        "abuse": _("It may be about abuse."),
        "neglect": _("It may be about neglect."),
        "grooming": _("It may be about grooming."),
        "threat": _("It may be about a weapon or a threat."),
        "real": _("It may be saying that this is real."),
        "distress": _("It reads as if its writer may need help."),
        "swearing": _("It may have swearing in it."),
        "slur": _("It may have a slur in it."),
        "sexual": _("It may be sexual talk."),
        "insult": _("It may be an insult to someone in the room."),
        "school": _("It has one of your school’s own phrases in it."),
        "flagged": _("The facilitator raised it."),
        "unconfirmed": _("It came from a device that was waiting to be let in under this name."),
    }
    return reasons.get(topic, "")


def line_to_say(concern: Concern) -> str:
    if concern.kind == Concern.Kind.UNKIND:
        return _(
            "I saw what you typed. It could have hurt someone, so it wasn’t shown. "
            "Can you tell me what was going on for you?"
        )
    if concern.quoted:
        return _(
            "Thank you for telling me about that line. You did the right thing. "
            "What worried you about it, and how are you doing?"
        )
    if concern.kind == Concern.Kind.ASKED:
        return _("I got your message, and I’m glad you asked. Where would you like to talk?")
    return _(
        "I read what you wrote, and you’re not in trouble. Sometimes what we write in a game is "
        "true for us too. Is any of it true for you?"
    )


def next_step(concern: Concern) -> str:
    if concern.kind == Concern.Kind.UNKIND:
        return _("Speak with them away from the table. Check on anyone whom it was about.")
    return _(
        "Speak with them today, away from the others. Listen, and don’t promise to keep a secret. "
        "If they may be in danger now, stay with them and follow your emergency procedure."
    )
