"""Setting a client's goals, in their plan's own words."""

import tomllib
from collections.abc import Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Max, QuerySet, TextChoices
from django.forms.models import model_to_dict
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from people.models import Action, Staff
from people.refusals import Invalid, Refused
from people.text import clean_name, clean_text
from records import signed
from records.caseload import get_client, record
from records.measures import PROMPTED, RANGES, labels, lettered
from records.models import Client, Goal, Measure, Note, Observation, Terms
from records.oversight import possible_mentions
from sessions_app import fanout
from sessions_app.models import UNDER_WAY, Session
from sessions_app.planning import check_year

OPEN_GOALS, WORDING_LIMIT, MOST_LEVELS, MOST_RUNNING, MOST_COUNT = 12, 1_000, 8, 20, 200


class Applies(TextChoices):
    FROM_NOW = "from_now", gettext_lazy("From now on")
    SINCE_EDIT = "since_edit", gettext_lazy("Since it was last edited: that edit was a mistake")
    ALWAYS = "always", gettext_lazy("To every session: it was typed in wrongly")


@cache
def examples() -> list[dict[str, Any]]:
    text = Path(__file__).with_name("goal_examples.toml").read_text("utf-8")
    return list(tomllib.loads(text)["goals"])


def usual_levels() -> list[str]:
    return [_("Gesture"), _("Verbal"), _("Model")]


def get_goal(actor: Staff, goal_id: UUID, action: Action = Action.CLIENT_READ) -> Goal:
    goal = get_object_or_404(Goal.objects.visible_to(actor), pk=goal_id)
    record(actor, action, goal.client)
    return goal


@transaction.atomic
def add_goal(actor: Staff, client_id: UUID, *, measure: str, **terms: Any) -> Goal:
    goals = get_client(actor, client_id, Action.CLIENT_CHANGE).goals
    Client.objects.filter(pk=client_id).select_for_update().exists()
    if goals.filter(closed_at=None).count() >= OPEN_GOALS:
        raise Refused(_("A client can have %d open goals. Close one first.") % OPEN_GOALS, "full")
    checked = _checked(measure, **terms)
    last = goals.aggregate(last=Max("number"))["last"] or 0
    checked.goal = goals.create(number=last + 1, measure=measure)
    checked.save()
    _redraw_pads(checked.goal)
    return checked.goal


@transaction.atomic
def edit_goal(
    actor: Staff, goal_id: UUID, *, measure: str, applies: str = Applies.FROM_NOW, **terms: Any
) -> Goal:
    """What was recorded keeps the terms that it had, unless those were a mistake."""
    goal, checked = get_goal(actor, goal_id, Action.CLIENT_CHANGE), _checked(measure, **terms)
    if applies not in Applies.values:
        raise Invalid(_("Choose which sessions this is for."), "applies")
    marked, versions = marks_of(goal).exists(), [*goal.versions.all()]
    if marked and measure != goal.measure:
        message = _("This goal has data, so its measure is fixed. Close it, and add a new one.")
        raise Invalid(message, "measure")
    in_a_note = _notes_of(goal).filter(signed_at__gte=goal.created_at).exists()
    unused = not marked and (measure != goal.measure or not in_a_note)
    replaced = versions if applies == Applies.ALWAYS or unused else versions[-1:]
    if measure == goal.measure and all(as_fields(each) == as_fields(checked) for each in replaced):
        return goal
    goal.lettered = lettered(goal) if measure == goal.measure else []
    goal.measure, checked.goal = measure, goal
    with signed.correcting(actor, _notes_of(goal)):
        goal.save()
        checked.save()
        possible_mentions.follow("goal", replaced, checked)
        if applies != Applies.FROM_NOW or unused:
            _replace(replaced, checked)
    if applies != Applies.FROM_NOW:
        record(actor, Action.GOAL_CORRECT, goal.client, goal.pk)
    _redraw_pads(goal)
    return get_goal(actor, goal_id)


@transaction.atomic
def delete_goal(actor: Staff, goal_id: UUID, *, with_marks: bool = False) -> Client:
    """For one that was added by mistake. One that is finished with is closed instead."""
    goal = get_goal(actor, goal_id)
    if marks_of(goal).exists() and not with_marks:
        message = _("This goal has marks, which would be deleted with it. Say so, or close it.")
        raise Refused(message, "has_marks")
    record(actor, Action.GOAL_DELETE, goal.client, goal.pk)
    with signed.correcting(actor, _notes_of(goal)):
        marks_of(goal).delete()
        goal.delete()
    _redraw_pads(goal)
    return goal.client


def marks_of(goal: Goal) -> QuerySet[Observation]:
    return Observation.objects.filter(terms__goal=goal)


def set_closed(actor: Staff, goal_id: UUID, closed: bool) -> Goal:
    goal = get_goal(actor, goal_id, Action.CLIENT_CHANGE)
    goal.closed_at = (goal.closed_at or timezone.now()) if closed else None
    goal.save()
    _redraw_pads(goal)
    return goal


def next_report(client: Client, today: date) -> date | None:
    open_goals = (goal for goal in client.goals.all() if not goal.closed_at)
    days = (date.fromisoformat(day) for goal in open_goals for day in goal.terms.report_dates)
    return min((day for day in days if day >= today), default=None)


def as_fields(terms: Terms) -> dict[str, Any]:
    return model_to_dict(terms, exclude=["id", "goal", "created_at"])


def _replace(mistaken: list[Terms], right: Terms) -> None:
    marks = Observation.objects.filter(terms__in=mistaken)
    if lost := marks.exclude(mark__in=labels(right.goal.measure, right)).first():
        message = _("There are marks at the level “%s”, so keep it, or correct those first.")
        raise Invalid(message % lost.mark.removeprefix(PROMPTED), "prompt_levels")
    marks.update(terms=right)
    Terms.objects.filter(pk=right.pk).update(created_at=mistaken[0].created_at)
    Terms.objects.filter(pk__in=[each.pk for each in mistaken]).delete()


def _notes_of(goal: Goal) -> QuerySet[Note]:
    return Note.objects.filter(visit__client=goal.client_id)


def _redraw_pads(goal: Goal) -> None:
    theirs = Session.objects.filter(
        stage__in=UNDER_WAY, participants__student=goal.client.student_id
    )
    for session_id in theirs.values_list("pk", flat=True):
        fanout.announce(session_id, answers=True)


def _checked(
    measure: str,
    *,
    label: str,
    wording: str,
    target: int,
    running: int = 3,
    out_of: int | None = None,
    at_most: bool = False,
    baseline: float | None = None,
    prompt_levels: Sequence[str] | None = None,
    anchors: Sequence[str] = (),
    report_dates: Sequence[date] = (),
) -> Terms:
    if measure not in Measure.values:
        raise Invalid(_("Choose one of the listed measures."), "measure")
    terms = Terms(
        label=clean_name(label, 30, "label"),
        wording=clean_text(wording, WORDING_LIMIT, "wording"),
        target=target,
        baseline=baseline,
        running=running,
        at_most=at_most and measure in (Measure.COUNT, Measure.RATING),
        report_dates=sorted({str(day) for day in report_dates}),
    )
    for day in report_dates:
        check_year(day, "report_dates")
    _within(running, range(1, MOST_RUNNING + 1), "running")
    scale = targets = RANGES.get(measure, range(MOST_COUNT + 1))
    if measure == Measure.TRIALS:
        _within(out_of, range(1, 101), "out_of")
        scale, targets, terms.out_of = range(101), range(1, (out_of or 0) + 1), out_of
        levels = usual_levels() if prompt_levels is None else prompt_levels
        terms.prompt_levels = [*{clean_name(each, 30, "prompt_levels"): 0 for each in levels}]
        if len(levels) > MOST_LEVELS:
            raise Invalid(_("Give up to %d prompt levels.") % MOST_LEVELS, "prompt_levels")
    elif measure == Measure.SCALING:
        terms.anchors = [clean_text(anchor, 300, "anchors") for anchor in anchors]
        if len(terms.anchors) != len(scale) or not all(terms.anchors):
            raise Invalid(_("Write five anchors, from −2 to +2."), "anchors")
    _within(target, targets, "target")
    if baseline is not None:
        _within(baseline, scale, "baseline")
    return terms


def _within(number: float | None, allowed: range, field: str) -> None:
    if number is None or not allowed[0] <= number <= allowed[-1]:
        message = _("Give a number from %(least)d to %(most)d.")
        raise Invalid(message % {"least": allowed[0], "most": allowed[-1]}, field)
