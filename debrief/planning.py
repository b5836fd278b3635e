"""Builds a session's debrief from a framework and the games just played."""

import re
from collections.abc import Sequence

import msgspec
from django.db import transaction
from django.utils import timezone

from debrief.frameworks import Framework, Question, six_phases
from debrief.models import Debrief, Phase, Prompt
from debrief.moments import find_moments
from debrief.moments.shapes import Moment
from sessions_app.access import check_stage, get_session
from sessions_app.actors import SYSTEM
from sessions_app.clock import set_clock
from sessions_app.countdown import Countdown
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import Session, Stage


def debrief_of(session: Session) -> Debrief:
    """Made when first asked for, so that its first phase never ticks away unseen."""
    check_stage(session.stage, Stage.DEBRIEF, Stage.ENDED)
    return Debrief.objects.filter(session=session).first() or _begin(session)


@transaction.atomic
def _begin(stale: Session) -> Debrief:
    session = get_session(SYSTEM, stale.pk, lock=True)
    framework = six_phases().for_lesson(session.lesson)
    debrief, created = Debrief.objects.get_or_create(session=session, framework=framework.title)
    if created:
        phases = Phase.objects.bulk_create(_phases(debrief, framework, session))
        for ref in store.tables_of(session):
            Prompt.objects.bulk_create(_prompts(phases, framework, store.read(ref)))
        if session.stage == Stage.DEBRIEF:
            first = Countdown.of(phases[0].seconds, timezone.now(), paused=session.clock.paused)
            set_clock(SYSTEM, session, "phase", first)
    stale.refresh_from_db(fields=["clock_ends_at", "clock_left"])
    return debrief


def replan(session: Session) -> None:
    """Words the phases that the group has not reached afresh, from the games as they now stand."""
    debrief, framework = debrief_of(session), six_phases().for_lesson(session.lesson)
    phases = list(debrief.phases.all())
    Prompt.objects.filter(phase__in=phases[debrief.furthest + 1 :]).delete()
    for ref in store.tables_of(session):
        prompts = _prompts(phases, framework, store.read(ref))
        Prompt.objects.bulk_create(p for p in prompts if p.phase.position > debrief.furthest)


def _phases(debrief: Debrief, framework: Framework, session: Session) -> list[Phase]:
    lesson = session.lesson
    scale = session.debrief_minutes * 60 / sum(step.minutes for step in framework.phases)
    return [
        Phase(
            debrief=debrief,
            position=position,
            title=step.title,
            script=step.script,
            follow_ups=[
                *(lesson.scenario.questions if step.scenario_questions else ()),
                *step.follow_ups,
            ],
            seconds=round(step.minutes * scale),
            seconds_left=round(step.minutes * scale),
        )
        for position, step in enumerate(framework.phases)
    ]


def _prompts(phases: Sequence[Phase], framework: Framework, table: Snapshot) -> list[Prompt]:
    unused = find_moments(table)
    prompts = []
    for phase, step in zip(phases, framework.phases, strict=True):
        for question in step.questions:
            prompt = Prompt(
                phase=phase,
                table_id=table.table_id,
                kind=question.kind,
                text=question.text,
                suggestions=list(question.suggestions),
                samples=list(question.samples),
            )
            if moment := _best(question, unused):
                unused = [other for other in unused if other.about != moment.about]
                prompt.text = _filled(question.moments[moment.kind], moment)
                prompt.quotes = msgspec.to_builtins(moment.quotes)
            prompts.append(prompt)
    return prompts


def _filled(wording: str, moment: Moment) -> str:
    text = re.sub(r"{(\w+)}", lambda found: moment.facts.get(found[1], found[0]), wording)
    return " ".join(text.split())


def _best(question: Question, moments: Sequence[Moment]) -> Moment | None:
    kinds = list(question.moments)
    # A plain thought is nothing to talk about without its words; an event still is.
    fitting = [m for m in moments if m.kind in kinds and (m.quotable or m.title)]
    return min(fitting, key=lambda m: (not m.quotable, kinds.index(m.kind)), default=None)
