"""The session's clock. Every change is copied into each table's log, where moves check it."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct

from people.models import Staff
from people.refusals import Invalid
from sessions_app.access import check_stage, get_session, run_session
from sessions_app.actors import SYSTEM, Actor
from sessions_app.countdown import Countdown
from sessions_app.log import store
from sessions_app.log.controls import ClockReason, ClockSet
from sessions_app.models import Entry, Session, Stage

LONGEST_EXTENSION = 60


class Reading(Struct, frozen=True):
    """Seconds, not a time of day, since a device's own clock may be wrong. Negative in overtime."""

    seconds_left: float
    paused: bool


def reading(countdown: Countdown, now: datetime) -> Reading | None:
    if countdown == Countdown():
        return None
    return Reading(round(countdown.remaining(now), 2), countdown.paused)


@transaction.atomic
def pause(actor: Actor, session_id: UUID) -> None:
    """Anyone in the room may pause, and the log never says which student did."""
    session = get_session(actor, session_id, lock=True)
    check_stage(session.stage, Stage.PLAY, Stage.DEBRIEF)
    if not session.clock.paused:
        recorded = actor if isinstance(actor, Staff) else SYSTEM
        set_clock(recorded, session, "paused", session.clock.held(True, timezone.now()))


@transaction.atomic
def resume(actor: Actor, session_id: UUID) -> None:
    session = run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF)
    if session.clock.paused:
        set_clock(actor, session, "resumed", session.clock.held(False, timezone.now()))


@transaction.atomic
def extend(actor: Actor, session_id: UUID, minutes: int, request_id: str | None = None) -> None:
    session = run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF)
    if not 1 <= minutes <= LONGEST_EXTENSION:
        raise Invalid(_("Add from 1 to %d minutes at a time.") % LONGEST_EXTENSION, "minutes")
    if request_id and Entry.objects.filter(table__session=session, request_id=request_id).exists():
        return
    longer = session.clock.extended(minutes * 60, timezone.now())
    set_clock(actor, session, "extended", longer, request_id)


def set_clock(
    actor: Actor,
    session: Session,
    reason: ClockReason,
    countdown: Countdown,
    request_id: str | None = None,
) -> None:
    """Saves a session that the caller has locked, with any change of stage made on it."""
    session.clock_ends_at, session.clock_left = countdown.ends_at, countdown.left
    session.save()
    store.append_to_all(session, actor, ClockSet(reason, str(session.stage), countdown), request_id)
