"""Takes students' names out of a report. That is not anonymous: a story can point to a child."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from django.db.models import Q
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import asdict, replace

from debrief.reports.building import Report
from debrief.views import PromptView
from people.masking import masker
from people.models import Group, Student

Shape = TypeVar("Shape")
# Aside's own codes, and the names of staff and schools.
_LEFT_ALONE = {"kind", "move", "seat", "role", "skill", "moment", "organisation", "facilitator"}


def everyone_in(group: Group) -> list[Student]:
    """Past members too, in an order that has nothing to do with their names."""
    belongs = Q(groups=group) | Q(participations__session__group=group)
    return list(Student.objects.filter(belongs).distinct().order_by("pk"))


def mask_for(students: Iterable[Student]) -> Callable[[str], str]:
    return cache(masker(students, _("[name]")))


def masked(value: Shape, mask: Callable[[str], str]) -> Shape:
    """Every piece of text, since a typed name can end up anywhere, even as a character's."""
    result: Any = value
    if isinstance(value, Struct):
        fields = asdict(value).items()
        result = replace(value, **{k: masked(v, mask) for k, v in fields if k not in _LEFT_ALONE})
    elif isinstance(value, list | tuple):
        result = type(value)(masked(each, mask) for each in value)
    elif isinstance(value, str):
        result = mask(value)
    return result  # type: ignore[no-any-return]


def without_names(report: Report, numbers: Mapping[int, int], mask: Callable[[str], str]) -> Report:
    """`numbers` gives each participant the number to be known by."""
    report = masked(report, mask)

    def known_as(participant: int) -> dict[str, Any]:
        return {"participant": numbers[participant], "name": _("Student %d") % numbers[participant]}

    def unnamed(prompt: PromptView) -> PromptView:
        answers = [
            replace(a, **known_as(a.participant)) if a.participant else a for a in prompt.answers
        ]
        return replace(prompt, answers=sorted(answers, key=lambda answer: answer.participant or 0))

    people = [
        replace(p, student_id="", section="", **known_as(p.participant)) for p in report.people
    ]
    tables = [
        replace(
            table,
            log=[
                replace(line, participant=numbers[who], entered_by=known_as(who)["name"])
                if (who := line.participant)
                else line
                for line in table.log
            ],
        )
        for table in report.tables
    ]
    return replace(
        report,
        named=False,
        people=sorted(people, key=lambda person: person.participant),
        lobby=[*map(unnamed, report.lobby)],
        phases=[replace(phase, prompts=[*map(unnamed, phase.prompts)]) for phase in report.phases],
        tables=tables,
    )
