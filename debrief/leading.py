"""What the facilitator does to move a debrief along."""

from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief import timing
from debrief.answering import answer_for_practice
from debrief.models import Debrief, Phase
from debrief.moments import find_moments
from debrief.planning import debrief_of, find_focus, fitting
from debrief.views import key_of
from people.groups import check_in_use
from people.models import Staff
from people.refusals import Invalid, Refused
from sessions_app import fanout, stages
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.clock import set_clock
from sessions_app.countdown import Countdown
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Session, Stage


@transaction.atomic
def go_to_phase(actor: Actor, session_id: UUID, position: int) -> None:
    """Naming the phase, not a direction, makes a second click harmless.

    A phase's clock running out moves nothing on: a person decides when a discussion is over.
    """
    session, now = run_session(actor, session_id, Stage.DEBRIEF), timezone.now()
    debrief = debrief_of(session)
    if not 0 <= position < debrief.phases.count():
        raise Invalid(_("This debrief has no such phase."), "position")
    if position == debrief.current and not debrief.recapping:
        return
    seconds = timing.move_to(session, debrief, position, spare=session.clock.remaining(now))
    debrief.current, debrief.recapping, debrief.projected = position, False, None
    debrief.save()
    set_clock(actor, session, "phase", Countdown.of(seconds, now))
    if session.rehearsal:
        answer_for_practice(session, debrief.prompts.filter(phase__position=position))


def is_complete(session: Session) -> bool:
    """Whether it stopped on its last phase. It can be resumed either way."""
    debrief = debrief_of(session)
    return debrief.current == debrief.phases.count() - 1


@transaction.atomic
def resume(actor: Staff, session_id: UUID) -> None:
    """Opens an ended session's debrief again, with a recap while everyone joins."""
    session = run_session(actor, session_id, Stage.DEBRIEF, Stage.ENDED)
    if session.stage == Stage.DEBRIEF:
        return
    check_in_use(session.group)
    debrief = debrief_of(session)
    debrief.sitting, debrief.recapping, debrief.projected = debrief.sitting + 1, True, None
    debrief.save()
    debrief.phases.filter(position=0).update(reached=True)
    Phase.ready.through.objects.filter(phase__debrief=debrief).delete()
    stages.reopen(actor, session, Countdown.of(timing.RECAP_SECONDS, timezone.now()))


@transaction.atomic
def set_mode(actor: Actor, session_id: UUID, mode: str) -> None:
    if mode not in Debrief.Mode.values:
        raise Invalid(_("Choose alone, table or room."), "mode")
    debrief = debrief_of(run_session(actor, session_id, Stage.DEBRIEF))
    debrief.mode = mode
    debrief.save(update_fields=["mode"])
    fanout.announce(session_id)


@transaction.atomic
def set_moment(actor: Actor, ref: TableRef, prompt_id: int, moment: str | None) -> None:
    """Swaps the moment that a prompt quotes at one table, or with None drops it.

    Answers stay with the question that they were given to.
    """
    debrief = debrief_of(run_session(actor, ref.session_id, Stage.DEBRIEF))
    prompt = get_object_or_404(debrief.prompts, pk=prompt_id)
    keys = [each.key for each in fitting(prompt, find_moments(store.read(ref)))]
    if moment not in (None, *keys):
        raise Refused(_("That moment can’t be used for this question."), "stale", "moment")
    if (old := prompt.moments.get(str(ref.number))) and prompt.phase and prompt.phase.reached:
        prompt.swapped = sorted({*prompt.swapped, key_of(ref.number, old)})
    prompt.moments[str(ref.number)] = moment
    prompt.save(update_fields=["moments", "swapped"])
    # What was put on the projector was the old moment, and nobody has vetted the new one.
    Debrief.objects.filter(pk=debrief.pk, projected__table=ref.number).update(projected=None)
    fanout.announce(ref.session_id)


@transaction.atomic
def collect(actor: Actor, session_id: UUID, prompt_id: int) -> None:
    """Takes in a prompt's unnamed answers, all at once. None can be changed afterwards."""
    debrief = debrief_of(run_session(actor, session_id, Stage.DEBRIEF))
    prompt = get_object_or_404(debrief.prompts, pk=prompt_id)
    prompt.collected = True
    prompt.save(update_fields=["collected"])
    fanout.announce(session_id)


@transaction.atomic
def reveal(actor: Actor, session_id: UUID) -> None:
    """End the games for good, and let the rest of the debrief draw on what that shows."""
    stages.end_games(actor, session_id)
    session = run_session(actor, session_id)
    find_focus(session, debrief_of(session))
    fanout.announce(session_id)
