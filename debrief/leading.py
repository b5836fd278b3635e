from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief.answering import answer_for_practice
from debrief.planning import debrief_of, replan
from people.models import Staff
from people.refusals import Invalid
from sessions_app import fanout, stages
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.clock import set_clock
from sessions_app.countdown import Countdown
from sessions_app.models import Stage


@transaction.atomic
def go_to_phase(actor: Actor, session_id: UUID, position: int) -> None:
    """Naming the phase, not a direction, makes a second click harmless.

    A phase's clock running out moves nothing on: a person decides when a discussion is over.
    """
    session = run_session(actor, session_id, Stage.DEBRIEF)
    debrief = debrief_of(session)
    phases = list(debrief.phases.all())
    if not 0 <= position < len(phases):
        raise Invalid(_("This debrief has no such phase."), "position")
    if position == debrief.current:
        return
    now = timezone.now()
    leaving = phases[debrief.current]
    leaving.seconds_left = session.clock.remaining(now)
    leaving.save(update_fields=["seconds_left"])
    debrief.current, debrief.furthest = position, max(position, debrief.furthest)
    debrief.save()
    set_clock(actor, session, "phase", Countdown.of(phases[position].seconds_left, now))
    if session.rehearsal:
        answer_for_practice(session, phases[position])


@transaction.atomic
def reveal(actor: Actor, session_id: UUID) -> None:
    """End the games for good, and let the rest of the debrief draw on what that shows."""
    stages.end_games(actor, session_id)
    replan(run_session(actor, session_id))
    fanout.announce(session_id)


@transaction.atomic
def resume(actor: Staff, session_id: UUID) -> None:
    stages.reopen(actor, run_session(actor, session_id, Stage.ENDED))
