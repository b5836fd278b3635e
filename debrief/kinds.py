"""The ways that a prompt can be answered. Every answer is a list of strings."""

from collections.abc import Sequence

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class Kind(models.TextChoices):
    ALOUD = "aloud", _("Talked about, with nothing written")
    TEXT = "text", _("Free text")
    CHOICE = "choice", _("One choice")
    FEELING = "feeling", _("A feeling word")
    RATING = "rating", _("A rating from 1 to 5")
    TRAPS = "traps", _("Thinking traps")
    RECORD = "record", _("A thought record")
    RETAKE = "retake", _("A scene replayed with a fairer thought")
    TRY = "try", _("One thing to try")
    COMFORT = "comfort", _("The comfort check")
    FOLLOW_UP = "follow_up", _("How last time’s thing went")


SCALES = (Kind.RATING, Kind.COMFORT)
PICKED = (*SCALES, Kind.CHOICE, Kind.TRAPS, Kind.FOLLOW_UP)
TALLIED = (*PICKED, Kind.FEELING)
IN_PARTS = (Kind.RECORD, Kind.RETAKE)
# These are about the student, so they are never answered as a table.
PERSONAL = (Kind.COMFORT, Kind.TRY, Kind.FOLLOW_UP)
POINTS = ("1", "2", "3", "4", "5")


def options(kind: str, choices: Sequence[str]) -> Sequence[str]:
    """What may be picked. A scale's choices only name its two ends."""
    return POINTS if kind in SCALES else choices


def usual_choices(kind: str) -> tuple[str, ...]:
    """What a question has if it gives none: its options, its parts, or its scale's ends."""
    usual: dict[str, tuple[object, ...]] = {
        Kind.FEELING: (
            _("Amused"), _("Tense"), _("Frustrated"), _("Protective"), _("Awkward"),
            _("Relieved"), _("Curious"), _("Not sure"),
        ),
        Kind.TRAPS: (
            _("All or nothing"), _("Catastrophising"), _("Mind reading"), _("Fortune telling"),
            _("Overgeneralising"), _("Labelling"), _("“Should” rules"), _("Emotional reasoning"),
            _("Personalising"), _("Filtering"), _("This is real: get help"),
        ),
        Kind.RECORD: (
            _("What happened"), _("The thought"), _("The feeling"), _("The facts"),
            _("A fairer thought"),
        ),
        Kind.RETAKE: (_("A fairer thought"), _("What happens this time")),
        Kind.RATING: (_("Not at all"), _("Very")),
    }  # fmt: skip
    return tuple(map(str, usual.get(kind, ())))


def meaning(choice: str) -> str:
    """A thinking trap in plain words, since few students will have met the term."""
    plain = (
        _("It’s perfect, or it’s ruined"), _("The worst will happen"),
        _("I know what they think"), _("I know how it will go"), _("Always, never, everyone"),
        _("I’m an idiot; they’re mean"), _("I must; they ought to"), _("I feel it, so it’s true"),
        _("It’s all about me"), _("Only the bad part counts"),
        _("Some worries are accurate. If this is real for you, tap Talk to someone."),
    )  # fmt: skip
    return str(dict(zip(usual_choices(Kind.TRAPS), plain, strict=True)).get(choice, ""))


def as_text(kind: str, choices: Sequence[str], values: Sequence[str]) -> str:
    if kind not in IN_PARTS:
        return ", ".join(values)
    parts = zip(choices, values, strict=False)
    pattern = gettext("%(part)s: %(text)s")
    return "\n".join(pattern % {"part": part, "text": text} for part, text in parts if text)
