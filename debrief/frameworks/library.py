"""Aside's frameworks and a facilitator's own, and the form that one takes for a lesson."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from django.http import Http404
from msgspec.structs import replace

from debrief import unnamed
from debrief.frameworks.shapes import Framework, Question, Step
from debrief.kinds import usual_choices
from debrief.models import OwnFramework
from people.models import Staff
from sessions_app.content.lesson import Lesson
from sessions_app.content.personalising import personalise
from sessions_app.models import Session

DEFAULT = "six-phases"
# With no more minutes than this, the short form is used without being asked for.
SHORT_MINUTES = 12


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


def _with_questions(phase: dict[str, Any]) -> dict[str, Any]:
    """The file names its questions. Those under `also` are left out of the short form."""
    phase, bank = dict(phase), _read("questions")
    asked = [question for name in phase.pop("ask") for question in bank[name]]
    extra = [
        question | {"short": False} for name in phase.pop("also", ()) for question in bank[name]
    ]
    return phase | {"questions": asked + extra}


@cache
def built_in() -> dict[str, Framework]:
    data = _read("frameworks")
    return {
        each["id"]: msgspec.convert(
            each
            | {"redirect": data["redirect"], "phases": [*map(_with_questions, each["phases"])]},
            Framework,
        )
        for each in data["frameworks"]
    }


def browse(actor: Staff) -> list[Framework]:
    own = [row.framework for row in OwnFramework.objects.filter(owner=actor)]
    return [*built_in().values(), *own]


def get_framework(actor: Staff, framework_id: str) -> Framework:
    for framework in browse(actor):
        if framework.id == framework_id:
            return framework
    raise Http404


def check_ins() -> dict[str, Question]:
    return msgspec.convert(_read("frameworks")["check_ins"], dict[str, Question])


def for_session(session: Session) -> Framework:
    """One that has been deleted since it was chosen gives way to the default."""
    known = {framework.id: framework for framework in browse(session.facilitator)}
    hurried = session.debrief_minutes <= SHORT_MINUTES and not session.rehearsal
    short = session.short_debrief or hurried
    return for_lesson(known.get(session.framework, known[DEFAULT]), session.lesson, short=short)


def for_lesson(framework: Framework, lesson: Lesson, *, short: bool = False) -> Framework:
    """Just what this game is asked, in its lead's name, from stepping out to the comfort check."""
    step_out = msgspec.convert(_with_questions(_read("frameworks")["step_out"]), Step)
    steps = []
    for step in (step_out, *framework.phases):
        questions = tuple(
            replace(question, choices=question.choices or usual_choices(question.kind))
            for question in step.questions
            if question.game in ("", lesson.game) and (question.short or not short)
        )
        if questions and (step.short or not short):
            own = lesson.scenario.questions if step.scenario_questions else ()
            steps.append(replace(step, questions=questions, follow_ups=(*own, *step.follow_ups)))
    steps[-1] = replace(steps[-1], questions=(*steps[-1].questions, check_ins()["after"]))
    whole = replace(
        framework, phases=tuple(each for step in steps for each in unnamed.kept_apart(step))
    )
    return personalise(whole, lesson.lead, lesson.pronouns, lesson.terms)
