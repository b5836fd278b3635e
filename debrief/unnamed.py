"""The rule that keeps an unnamed answer from being traced, by elimination or by its timing."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief.frameworks.shapes import Step
from debrief.kinds import PERSONAL, Kind

CROWD = 3


class Written(Protocol):
    @property
    def participant(self) -> int | None: ...
    @property
    def known(self) -> bool: ...
    @property
    def values(self) -> list[str]: ...
    @property
    def batch(self) -> int: ...


Row = TypeVar("Row", bound=Written)


def crowd(answers: Sequence[Row]) -> list[Row]:
    """Those of a question's unnamed answers that may be shown, once they are collected.

    One whose writer is known, having been scribed or looked up, gives the others no cover.
    """
    given = [answer for answer in answers if answer.values]
    if not _enough([answer for answer in given if not answer.known]):
        given = [answer for answer in given if answer.known]
    return given if _enough(given) else []


def coming_in(answers: Sequence[Row]) -> list[Row]:
    """Those that collecting would show for the first time."""
    return crowd([answer for answer in answers if not answer.batch])


def shown(answers: Sequence[Row], *, collected: bool) -> list[list[Row]]:
    """Each batch needs a crowd of its own, or a late answer would stand out from those read."""
    numbers = {answer.batch for answer in answers if answer.batch or collected}
    crowds = (crowd([each for each in answers if each.batch == n]) for n in sorted(numbers))
    return list(filter(None, crowds))


def kept_apart(step: Step) -> Iterator[Step]:
    """A name on any answer would tell who took part, so a step is unnamed as a whole."""
    if not any(question.unnamed for question in step.questions):
        yield step
        return
    personal = tuple(question for question in step.questions if question.kind in PERSONAL)
    others = (question for question in step.questions if question not in personal)
    yield replace(step, questions=tuple(replace(q, unnamed=q.kind != Kind.ALOUD) for q in others))
    if personal:
        script = _("This part is about you, so it goes with your name. You can skip it.")
        yield Step(_("For you"), 2, script, personal)


def _enough(answers: Sequence[Written]) -> bool:
    return len({answer.participant for answer in answers}) >= CROWD
