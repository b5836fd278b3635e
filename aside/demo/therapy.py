"""The sample school's therapy group: weekly sessions, marks and notes."""

import random
from datetime import datetime, timedelta
from functools import partial
from itertools import cycle

import time_machine

from aside.demo.lessons import hold
from people import groups
from people.models import Staff
from records import caseload, follow_ups, goals, measures, notes, observing
from records.models import Goal, Measure
from sessions_app import scheduling
from sessions_app.content import library
from sessions_app.models import Session

CLIENTS = ("Ari Sample", "Bo Example", "Cleo Specimen", "Drew Placeholder")
BASELINES: dict[str, float] = {"trials": 20, "count": 0, "rating": 2, "scaling": -2}


def run_term(therapist: Staff, last_week: datetime, weeks: int = 6) -> None:
    chance, first_week = random.Random(0), last_week - timedelta(weeks=weeks - 1)
    with time_machine.travel((first_week - timedelta(days=1)).timestamp(), tick=False):
        names = "\n".join(CLIENTS)
        group = groups.create_group(therapist, name="Thursday group", names=names, kind="therapy")
        _set_goals(therapist, last_week + timedelta(weeks=4))
    scenarios = [
        each.id
        for each in library.built_in().values()
        if each.edition == "school" and each.game == "screwed"
    ]
    for week, scenario in zip(range(weeks), cycle(scenarios)):
        starts_at = first_week + timedelta(weeks=week)
        session = scheduling.schedule(
            therapist, group=group.pk, scenario=scenario, starts_at=starts_at
        )
        hold(
            therapist,
            session,
            absent=week % 3 == 2,
            midway=partial(_observe, week / (weeks - 1), chance),
        )
        with time_machine.travel((starts_at + timedelta(hours=2)).timestamp(), tick=False):
            for note in notes.unsigned(therapist):
                notes.save_draft(
                    therapist,
                    note.pk,
                    assessment="Made up for the demo: the therapist writes this.",
                )
                if week < weeks - 1 or note.visit.client.student.name != CLIENTS[-1]:
                    notes.sign(therapist, note.pk)
    follow_ups.flag(therapist, student=group.students.all()[0].pk, text="Sample: ring home.")


def _set_goals(therapist: Staff, report_due: datetime) -> None:
    examples = goals.examples()
    for number, client in enumerate(caseload.caseload(therapist)):
        caseload.update_client(
            therapist, client.pk, consent="given", access_needs="Sample: time to answer."
        )
        for example in (examples[number % 2], examples[2 + number % 3]):
            baseline = BASELINES[example["measure"]]
            goals.add_goal(
                therapist, client.pk, baseline=baseline, report_dates=[report_due.date()], **example
            )


def _observe(progress: float, chance: random.Random, session: Session) -> None:
    for goal in observing.goals_in(session):
        for mark in _marks(goal, progress, chance):
            observing.observe(session.facilitator, session.pk, goal.pk, mark)


def _marks(goal: Goal, progress: float, chance: random.Random) -> list[str]:
    if chance.random() < 0.08:
        return [measures.PASSED]
    if goal.measure == Measure.TRIALS:
        marks = ["independent", "prompted:Verbal", "prompted:Gesture", "missed"]
        return chance.choices(marks, [1 + 14 * progress, 2, 1, 1], k=5)
    if goal.measure == Measure.COUNT:
        return ["1"] * round(3 * progress) or ["0"]
    return [str(measures.RANGES[goal.measure][round(3 * progress)])]
