"""Shares the debrief's time among its phases, again at every step, to fit what is left."""

from collections.abc import Sequence

from django.utils import timezone

from debrief.models import Debrief, Phase
from sessions_app.meetings import running
from sessions_app.models import Meeting, Session
from sessions_app.models.session import STEP_OUT_MINUTES

LEAST_SECONDS = 30
RECAP_SECONDS = 120


def plan(phases: Sequence[Phase], session: Session) -> None:
    seconds = session.debrief_minutes * 60
    if session.debrief_at:  # stepping out belongs to the first day, and a recap opens the second
        phases[0].seconds = STEP_OUT_MINUTES * 60
        _share(phases[1:], seconds - RECAP_SECONDS)
    else:
        _share(phases, seconds)


def move_to(session: Session, debrief: Debrief, position: int, spare: float) -> int:
    """That phase's seconds. `spare` is what the one being left has not used, or has overrun by."""
    phases = list(debrief.phases.all())
    left_behind = debrief.current if phases[debrief.current].reached else -1
    if debrief.recapping and debrief.current:  # the phase that was cut short gets its time again
        left_behind -= 1
    ahead = phases[position:]
    seconds = spare + sum(phase.seconds for phase in phases[left_behind + 1 :])
    if session.debrief_at and not (position or debrief.sitting):
        ahead, seconds = phases[:1], phases[0].seconds
    if session.ends_by:
        seconds = min(seconds, (session.ends_by - timezone.now()).total_seconds())
    _share(ahead, seconds)
    ahead[0].reached = True
    Phase.objects.bulk_update(ahead, ["seconds", "reached"])
    if position:
        Meeting.objects.filter(pk=running.latest(session).pk).update(debriefed=True)
    return ahead[0].seconds


def _share(phases: Sequence[Phase], seconds: float) -> None:
    weight = sum(phase.weight for phase in phases)
    for phase in phases:
        phase.seconds = max(round(seconds * phase.weight / weight), LEAST_SECONDS)
