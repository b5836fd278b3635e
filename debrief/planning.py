"""Builds a session's debrief from a framework and the games just played."""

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
    framework = six_phases()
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


def _phases(debrief: Debrief, framework: Framework, session: Session) -> list[Phase]:
    lesson = session.lesson
    scale = session.debrief_minutes * 60 / sum(step.minutes for step in framework.phases)
    return [
        Phase(
            debrief=debrief,
            position=position,
            title=step.title,
            script=step.script.format(lead=lesson.lead),
            follow_ups=[
                *(lesson.scenario.questions if step.scenario_questions else ()),
                *(question.format(lead=lesson.lead) for question in step.follow_ups),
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
                text=question.text.format(lead=table.lesson.lead),
                suggestions=list(question.suggestions),
            )
            if moment := _best(question, unused):
                unused = [other for other in unused if other.about != moment.about]
                wording = question.moments[moment.kind]
                prompt.text = " ".join(
                    wording.format(lead=table.lesson.lead, **moment.facts).split()
                )
                prompt.quotes = msgspec.to_builtins(moment.quotes)
            prompts.append(prompt)
    return prompts


def _best(question: Question, moments: Sequence[Moment]) -> Moment | None:
    kinds = list(question.moments)
    # A plain thought is nothing to talk about without its words; an event still is.
    fitting = [m for m in moments if m.kind in kinds and (m.quotable or m.title)]
    return min(fitting, key=lambda m: (not m.quotable, kinds.index(m.kind)), default=None)
