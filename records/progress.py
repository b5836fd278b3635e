"""Each goal's results, visit by visit, and the day on which its criterion was first met."""

from datetime import date, datetime, time
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from records import measures
from records.measures import Result
from records.models import Client, Goal, Terms, Visit
from records.models.goal import Criterion


class Point(NamedTuple):
    day: date
    absent: bool
    terms: Terms
    result: Result


class Course(NamedTuple):
    """`terms` are those in force on the last day asked about."""

    goal: Goal
    terms: Terms
    points: list[Point]
    met: dict[Criterion, date]

    @property
    def met_on(self) -> date | None:
        return self.met.get(self.terms.criterion)


def goals_of(client: Client) -> QuerySet[Goal]:
    return client.goals.prefetch_related("versions")


def visits_of(client: Client) -> QuerySet[Visit]:
    held = client.visits.held().select_related("attendance__meeting", "note")
    return held.prefetch_related("observations")


def point_at(goal: Goal, visit: Visit) -> Point | None:
    """None if the goal was not being worked on then."""
    versions = {terms.pk: terms for terms in goal.versions.all()}
    marks = [each for each in visit.observations.all() if each.terms_id in versions]
    when = visit.meeting.starts_at
    if not (marks or goal.created_at <= when <= (goal.closed_at or when)):
        return None
    terms = versions[marks[0].terms_id] if marks else goal.terms_at(when)
    day = visit.client.therapist.organisation.day_of(visit.starts_at)
    # Marks for someone who was absent must have been meant for someone else.
    found = measures.result(goal.measure, terms, [each.mark for each in marks if visit.minutes])
    return Point(day, not visit.minutes, terms, found)


def courses(client: Client, first: date = date.min, last: date = date.max) -> list[Course]:
    """A run that began before `first` still counts towards the criterion."""
    visits, found = list(visits_of(client)), []
    end = datetime.combine(last, time.max, client.therapist.organisation.zone)
    for goal in goals_of(client):
        so_far = [p for visit in visits if (p := point_at(goal, visit)) and p.day <= last]
        points = [point for point in so_far if point.day >= first]
        if points or (goal.created_at <= end and not goal.closed_at):
            found.append(Course(goal, goal.terms_at(end), points, _met(so_far)))
    return found


def summary(course: Course, point: Point) -> str:
    if point.absent:
        return _("absent")
    return measures.describe(course.goal.measure, point.terms, point.result)


def _met(points: list[Point]) -> dict[Criterion, date]:
    """Each criterion has its own run. A visit that could not be judged neither adds nor breaks."""
    runs: dict[Criterion, int] = {}
    met: dict[Criterion, date] = {}
    for point in points:
        criterion = point.terms.criterion
        if point.result.met is not None:
            runs[criterion] = runs.get(criterion, 0) + 1 if point.result.met else 0
            if runs[criterion] >= point.terms.running:
                met.setdefault(criterion, point.day)
    return met
