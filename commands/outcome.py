from msgspec import Struct

from debrief.skips import LineInView
from sessions_app.concerns.care import Care


class Outcome(Struct, omit_defaults=True):
    """What a command gives back, for its sender alone."""

    made: str | None = None  # the id of the answer, mark or pairing
    revision: int | None = None
    notice: str | None = None  # what happened, where the control could not know beforehand
    care: Care | None = None
    secret: str | None = None
    lines: list[LineInView] | None = None
