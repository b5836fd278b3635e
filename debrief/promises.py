"""Whose answer a student's box holds, and what they are told about who will see it."""

from typing import Literal

from django.utils.translation import gettext as _

from debrief.kinds import PERSONAL, PICKED, Kind
from debrief.models import Debrief
from debrief.views import PromptView

Writer = Literal["own", "table"]


def writer(prompt: PromptView, mode: str, shared_device: bool) -> Writer | None:
    """None where there is nothing to write, or no privacy to write it in."""
    if prompt.kind == Kind.ALOUD:
        return None
    if prompt.kind in PERSONAL or (prompt.unnamed and not shared_device):
        if not shared_device:
            return "own"
        return "table" if prompt.kind == Kind.TRY else None
    if mode == Debrief.Mode.ROOM:
        return None
    return "table" if shared_device or mode == Debrief.Mode.TABLE else "own"


def promise(prompt: PromptView, whose: Writer) -> str:
    if whose == "table":
        return _(
            "Your table and your facilitator see this, and they may show it to the room. "
            "It goes in their report as your table’s, which other staff may read."
        )
    if prompt.unnamed:
        no_name = (
            _("No name goes with this, unless someone may be in danger.")
            if prompt.traceable
            else _("Your name is never shown with this.")
        )
        rule = _(
            "Answers are shown only if three or more of you answer. Then staff read them, and the "
            "room may see them."
        )
        heard = (
            "" if prompt.kind in PICKED else _("To be sure of being heard, use Talk to someone.")
        )
        return f"{no_name} {rule} {heard}"
    if prompt.kind in (Kind.COMFORT, Kind.FOLLOW_UP):
        return _(
            "Your facilitator sees this with your name, and it goes in their report. "
            "Other staff may read that. The room may see the totals. You can skip it."
        )
    sentence = _(
        "Your facilitator sees this, and it goes in their report with your name. "
        "Other staff may read that. It may be shown to the room, with or without your name. "
        "You can leave it blank."
    )
    if prompt.kind == Kind.TRY:
        return f"{sentence} {_('Next session, it shows on the device that joins as you.')}"
    return sentence
