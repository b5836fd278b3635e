"""Builds a session's debrief from a framework, and points its prompts at the games just played."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from debrief import following_up, timing
from debrief.frameworks import library
from debrief.frameworks.shapes import Question
from debrief.models import Debrief, Phase, Prompt
from debrief.moments import find_moments
from debrief.moments.shapes import Moment
from sessions_app.access import check_stage, get_session
from sessions_app.actors import SYSTEM
from sessions_app.clock import set_clock
from sessions_app.content.lesson import Lesson
from sessions_app.countdown import Countdown
from sessions_app.log import store
from sessions_app.models import LIVE, Mode, Session, Stage

MODES: dict[str, str] = {
    Mode.EACH: Debrief.Mode.ALONE,
    Mode.TABLE: Debrief.Mode.TABLE,
    Mode.SCREEN: Debrief.Mode.ROOM,
}


def debrief_of(session: Session) -> Debrief:
    """Begun when first asked for after play, so that its first phase never ticks away unseen."""
    check_stage(session.stage, *LIVE, Stage.ENDED)
    debrief = Debrief.objects.filter(session=session).first()
    if debrief and (debrief.begun or session.stage in (Stage.OPEN, Stage.PLAY)):
        return debrief
    with transaction.atomic():
        locked = get_session(SYSTEM, session.pk, lock=True)
        debrief = Debrief.objects.filter(session=session).first() or _copy_framework(locked)
        if not debrief.begun and locked.stage in (Stage.DEBRIEF, Stage.ENDED):
            _begin(locked, debrief)
    session.refresh_from_db(fields=["clock_ends_at", "clock_left"])
    return debrief


def find_focus(session: Session, debrief: Debrief) -> None:
    """Gives each prompt not yet reached its best moment at each table, using none twice."""
    prompts = list(debrief.prompts.exclude(phase=None).select_related("phase"))
    ahead = [prompt for prompt in prompts if prompt.phase and not prompt.phase.reached]
    for ref in store.tables_of(session):
        table, found = str(ref.number), find_moments(store.read(ref))
        used = {prompt.moments.get(table) for prompt in prompts if prompt not in ahead}
        spent = {moment.about for moment in found if moment.key in used}
        for prompt in ahead:
            fresh = [moment for moment in fitting(prompt, found) if moment.about not in spent]
            prompt.moments[table] = fresh[0].key if fresh else None
            spent.update(moment.about for moment in fresh[:1])
    Prompt.objects.bulk_update(ahead, ["moments"])


def fitting(prompt: Prompt, moments: Sequence[Moment]) -> list[Moment]:
    """Best first. A plain thought is nothing to talk about without its words; an event still is."""
    kinds = [kind for kind, _wording in prompt.wordings]
    found = [m for m in moments if m.kind in kinds and (m.quotable or m.title)]
    return sorted(found, key=lambda moment: (not moment.quotable, kinds.index(moment.kind)))


def _copy_framework(session: Session) -> Debrief:
    framework = library.for_session(session)
    debrief = Debrief.objects.create(
        session=session,
        framework=framework.title,
        redirect=framework.redirect,
        mode=MODES[session.mode],
    )
    phases = [
        Phase(
            debrief=debrief,
            position=position,
            title=step.title,
            script=step.script,
            follow_ups=step.follow_ups,
            weight=step.minutes,
        )
        for position, step in enumerate(framework.phases)
    ]
    timing.plan(phases, session)
    Phase.objects.bulk_create(phases)
    lobby = ["follow_up", "before"] if following_up.last_tries(session) else ["before"]
    prompts = [_prompt(debrief, None, library.check_ins()[name]) for name in lobby]
    stock = {} if framework.id in library.built_in() else _stock_wordings(session.lesson)
    for phase, step in zip(phases, framework.phases, strict=True):
        prompts += [_prompt(debrief, phase, _as_reworded(each, stock)) for each in step.questions]
    Prompt.objects.bulk_create(prompts)
    return debrief


def _stock_wordings(lesson: Lesson) -> dict[str, set[str]]:
    """Aside's own wordings for moments, each with the questions that it was written for."""
    found = defaultdict(set)
    for framework in library.built_in().values():
        for step in library.for_lesson(framework, lesson).phases:
            for question in step.questions:
                for wording in question.moments.values():
                    found[wording].add(question.text)
    return found


def _as_reworded(question: Question, stock: dict[str, set[str]]) -> Question:
    """A wording that came with a copied question gives way once that question is reworded."""
    moments = {
        kind: question.text if wording in stock and question.text not in stock[wording] else wording
        for kind, wording in question.moments.items()
    }
    return replace(question, moments=moments)


def _prompt(debrief: Debrief, phase: Phase | None, question: Question) -> Prompt:
    return Prompt(
        debrief=debrief,
        phase=phase,
        kind=question.kind,
        text=question.text,
        choices=question.choices,
        skill=question.skill or "",
        wordings=list(question.moments.items()),
        samples=question.samples,
        unnamed=question.unnamed,
    )


def _begin(session: Session, debrief: Debrief) -> None:
    if session.mode == Mode.EACH and session.tables.count() > 1:
        # An answer about one table's moment would tell which table an unnamed writer is at.
        debrief.prompts.filter(unnamed=True).update(wordings=[])
    find_focus(session, debrief)
    debrief.begun = True
    debrief.save()
    if session.stage == Stage.DEBRIEF:
        seconds = timing.move_to(session, debrief, 0, spare=0)
        first = Countdown.of(seconds, timezone.now(), paused=session.clock.paused)
        set_clock(SYSTEM, session, "phase", first)
