"""Marks that are typed in from paper after a meeting, and tapped ones that are corrected then."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Action, Staff
from people.refusals import Invalid
from records.caseload import record
from records.goals import MOST_COUNT, get_goal
from records.measures import mark_named
from records.models import Goal, Measure, Observation, Terms, Visit
from sessions_app.models import Meeting


class Marks(NamedTuple):
    tallies: Mapping[UUID, Mapping[str, int]] = {}  # by goal; they replace its marks from paper
    corrections: Mapping[UUID, str | None] = {}  # by observation; None removes it


def terms_for(visit: Visit, goal: Goal) -> Terms:
    """The terms that this visit's marks were made under, or else those in force then."""
    first = visit.observations.filter(terms__goal=goal).select_related("terms").first()
    return first.terms if first else goal.terms_at(visit.meeting.starts_at)


def check_theirs(visit: Visit, marks: Marks) -> None:
    if visit.observations.filter(pk__in=marks.corrections).count() < len(marks.corrections):
        raise Http404
    if visit.client.goals.filter(pk__in=marks.tallies).count() < len(marks.tallies):
        raise _not_theirs()


def apply(actor: Staff, meeting: Meeting, marks: Marks, also_check: Collection[UUID]) -> None:
    """`also_check` are students whose minutes have changed."""
    visits, students = Visit.objects.filter(attendance__meeting=meeting).in_full(), {*also_check}
    for observation_id, mark in marks.corrections.items():
        found = get_object_or_404(Observation, visit__in=visits, pk=observation_id)
        record(actor, Action.CLIENT_CHANGE, found.visit.client)
        _correct(found, mark)
    for goal_id, counts in marks.tallies.items():
        goal = get_goal(actor, goal_id, Action.CLIENT_CHANGE)
        visit = visits.filter(client=goal.client).first()
        if visit is None or not all(0 <= count <= MOST_COUNT for count in counts.values()):
            raise _not_theirs()
        _tally(visit, goal, counts)
        students.add(goal.client.student_id)
    absent = visits.filter(attendance__student__in=students, attendance__seconds=None)
    if marked := absent.exclude(observations=None).first():
        message = _("%s has marks, so give their minutes, or remove the marks.")
        raise Invalid(message % marked.client, "minutes")


def _not_theirs() -> Invalid:
    message = _("Give counts from 0 to %d, for this client’s own goals.") % MOST_COUNT
    return Invalid(message, "tallies")


def _correct(observation: Observation, mark: str | None) -> None:
    if mark is None:
        observation.delete()
    else:
        observation.mark = mark_named(observation.terms.goal, observation.terms, mark)
        observation.save()


def _tally(visit: Visit, goal: Goal, counts: Mapping[str, int]) -> None:
    terms = terms_for(visit, goal)
    wanted = Counter({mark_named(goal, terms, name): count for name, count in counts.items()})
    if goal.measure == Measure.COUNT and counts.get("1") == 0 and not +wanted:
        wanted["0"] = 1  # a count of nought is a result, and perhaps the best one
    from_paper = visit.observations.filter(terms__goal=goal, table=None)
    if Counter(from_paper.values_list("mark", flat=True)) != +wanted:
        from_paper.delete()
        now = timezone.now()
        Observation.objects.bulk_create(
            Observation(visit=visit, terms=terms, mark=mark, at=now + timedelta(microseconds=order))
            for order, mark in enumerate(wanted.elements())
        )
