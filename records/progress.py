"""Each goal's results, visit by visit, and the day on which its criterion was first met."""

from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from records import measures
from records.measures import Result
from records.models import Client, Goal, Terms, Visit


class Point(NamedTuple):
    day: date
    absent: bool
    terms: Terms
    result: Result


class Course(NamedTuple):
    goal: Goal
    points: list[Point]
    met_on: date | None


def goals_of(client: Client) -> QuerySet[Goal]:
    return client.goals.prefetch_related("versions")


def visits_of(client: Client) -> QuerySet[Visit]:
    held = client.visits.filter(sitting__ended=True).select_related("sitting", "note")
    return held.prefetch_related("observations")


def point_at(goal: Goal, visit: Visit) -> Point | None:
    """None if the goal was not being worked on then."""
    versions = {terms.pk: terms for terms in goal.versions.all()}
    marks = [each for each in visit.observations.all() if each.terms_id in versions]
    when = visit.sitting.starts_at
    if not (marks or goal.created_at <= when <= (goal.closed_at or when)):
        return None
    in_force = [terms for terms in versions.values() if terms.created_at <= when]
    terms = versions[marks[0].terms_id] if marks else (in_force or [goal.terms])[-1]
    day = when.astimezone(visit.client.therapist.organisation.zone).date()
    found = measures.result(goal.measure, terms, [each.mark for each in marks])
    return Point(day, not visit.minutes, terms, found)


def courses(client: Client, first: date = date.min, last: date = date.max) -> list[Course]:
    """A run that began before `first` still counts towards the criterion."""
    visits, found = list(visits_of(client)), []
    for goal in goals_of(client):
        so_far = [p for visit in visits if (p := point_at(goal, visit)) and p.day <= last]
        points = [point for point in so_far if point.day >= first]
        if points or not goal.closed_at:
            found.append(Course(goal, points, _met_on(so_far)))
    return found


def summary(course: Course, point: Point) -> str:
    if point.absent:
        return _("absent")
    return measures.describe(course.goal.measure, point.terms, point.result)


def _met_on(points: list[Point]) -> date | None:
    """A visit that could not be judged neither adds to a run nor breaks it.

    A change of criterion starts the count again, from the first visit under the new one.
    """
    run, met_on, judged_by = 0, None, None
    for point in points:
        terms = point.terms
        if point.result.met is None:
            continue
        if judged_by != (criterion := (terms.target, terms.out_of, terms.at_most, terms.running)):
            run, met_on, judged_by = 0, None, criterion
        run = run + 1 if point.result.met else 0
        if run >= terms.running:
            met_on = met_on or point.day
    return met_on
