"""Takes students' names out of a report. That is not anonymous: a story can point to a child."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar

from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import asdict, replace

from debrief.frameworks import library as frameworks
from debrief.moments.shapes import Quote
from debrief.reports.building import Report
from debrief.views import AnswerView, PromptView
from people.masking.finder import Finder
from people.masking.masks import WRITTEN, Mask
from people.models import Group, Student
from people.models.group import StudentQuerySet
from sessions_app.content import library as scenarios
from sessions_app.content.personalising import LEAD
from sessions_app.log.history import LogLine
from sessions_app.models import Session

Shape = TypeVar("Shape")
Change = Callable[[str], str]
# Aside's own codes, and the names of staff and schools.
_CODES = {"kind", "move", "seat", "role", "skill", "moment", "key", "asked"}
_LEFT_ALONE = {*_CODES, "organisation", "facilitator"}


def everyone_in(group: Group) -> list[Student]:
    """Past members too, in an order that has nothing to do with their names."""
    return list(group.everyone().order_by("pk"))


def numbers_in(session: Session) -> dict[int, int]:
    """The number that each participant is known by."""
    order = {student.pk: n for n, student in enumerate(everyone_in(session.group), start=1)}
    return {pk: order[student] for pk, student in session.participants.values_list("pk", "student")}


def not_to_be_named(group: Group) -> StudentQuerySet:
    """In therapy it is the whole caseload, since a client may be spoken of in another group."""
    therapy = Group.objects.filter(facilitator=group.facilitator_id, kind=Group.Kind.THERAPY)
    return Student.objects.ever_in(therapy if group.is_therapy else [group])


def mask_for(group: Group) -> Mask:
    finder = Finder(not_to_be_named(group).names())
    return Mask(finder, group.facilitator_id, therapy=group.is_therapy)


def has_own_wording(session: Session) -> bool:
    """Whether staff wrote its scenario or its questions, which may then name anyone."""
    own_questions = session.framework not in ("", *frameworks.built_in())
    return own_questions or scenarios.is_own(session.lesson.scenario)


def for_wording(report: Report, session: Session, mask: Mask) -> Change:
    """For all that students didn't type."""
    lead, own = session.lesson.lead, has_own_wording(session)
    parts = [*(person.roles for person in report.people), lead if lead != LEAD else ""]
    worded = partial(mask.wording, parts=set(re.findall(r"\w+", " ".join(parts))))
    return cache(lambda text: mask(worded(text), WRITTEN) if own else worded(text))


def masked(value: Shape, typed: Change, worded: Change) -> Shape:
    """Aside's own wording is masked too, since a character may have been named after a student."""
    result: Any = value
    if isinstance(value, Struct):
        spoken = (
            isinstance(value, AnswerView | LogLine | Quote) and getattr(value, "kind", "") != "fact"
        )
        changes = {
            name: masked(field, typed, typed if spoken and name in ("text", "values") else worded)
            for name, field in asdict(value).items()
            if name not in _LEFT_ALONE
        }
        result = replace(value, **changes)
    elif isinstance(value, list | tuple):
        result = type(value)(masked(each, typed, worded) for each in value)
    elif isinstance(value, str):
        result = worded(value)
    return result  # type: ignore[no-any-return]


def without_names(report: Report, session: Session, mask: Mask) -> Report:
    typed, worded, numbers = cache(mask), for_wording(report, session, mask), numbers_in(session)
    report = replace(masked(report, typed, worded), group=typed(report.group))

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
