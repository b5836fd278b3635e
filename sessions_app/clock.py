"""The session's clock. Every change is copied into each table's log, where moves check it."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct

from people.refusals import Invalid, Refused
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.countdown import Countdown
from sessions_app.log import store
from sessions_app.log.controls import ClockReason, ClockSet, Held
from sessions_app.meetings.running import take_stock
from sessions_app.models import LIVE, UNDER_WAY, Session, Stage

LONGEST_EXTENSION = 60
# Before a hard end, time is called this long before play has to stop, for the last sentence.
LAST_SENTENCE = timedelta(minutes=1)


class Reading(Struct, frozen=True):
    """Seconds, not a time of day, since a device's own clock may be wrong. Negative in overtime."""

    seconds_left: float
    paused: bool


def reading(countdown: Countdown, now: datetime) -> Reading | None:
    if countdown == Countdown():
        return None
    return Reading(round(countdown.remaining(now), 2), countdown.paused)


def before_the_bell(session: Session, wanted: Countdown, now: datetime) -> Countdown:
    """Lost time comes out of play, and never out of the debrief."""
    if session.last_call is None or session.stage != Stage.PLAY:
        return wanted
    room = (session.last_call - LAST_SENTENCE - now).total_seconds()
    return Countdown.of(min(wanted.remaining(now), room), now, paused=wanted.paused)


@transaction.atomic
def pause(actor: Actor, session_id: UUID) -> None:
    session = run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF)
    if not session.clock.paused:
        set_clock(actor, session, "paused", session.clock.held(True, timezone.now()))


@transaction.atomic
def resume(actor: Actor, session_id: UUID) -> None:
    """Among several tables, one that asked to pause stays paused until it is resumed by itself."""
    session, now = run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF), timezone.now()
    first, *others = store.tables_of(session)
    if not others and store.read(first).held:
        store.append_control(first, actor, Held(False))
    if session.clock.paused:
        running = before_the_bell(session, session.clock.held(False, now), now)
        set_clock(actor, session, "resumed", running)


@transaction.atomic
def extend(actor: Actor, session_id: UUID, minutes: int) -> None:
    session, now = run_session(actor, session_id, Stage.PLAY, Stage.DEBRIEF), timezone.now()
    if not 1 <= minutes <= LONGEST_EXTENSION:
        raise Invalid(_("Add from 1 to %d minutes at a time.") % LONGEST_EXTENSION, "minutes")
    longer = before_the_bell(session, session.clock.extended(minutes * 60, now), now)
    if longer.remaining(now) < session.clock.remaining(now) + 1:
        message = _("More play would cut into the debrief. Under Options you can ignore the bell.")
        raise Refused(message, "bell")
    set_clock(actor, session, "extended", longer)


@transaction.atomic
def ignore_bell(actor: Actor, session_id: UUID) -> None:
    session = run_session(actor, session_id, *LIVE)
    session.ends_by = None
    set_clock(actor, session, "bell", session.clock)


def set_clock(actor: Actor, session: Session, reason: ClockReason, countdown: Countdown) -> None:
    """Saves a session that the caller has locked, with any change of stage made on it."""
    session.clock_ends_at, session.clock_left = countdown.ends_at, countdown.left
    session.save()
    if session.stage in UNDER_WAY:
        take_stock(session)
    change = ClockSet(reason, str(session.stage), countdown, session.last_call)
    store.append_to_all(session, actor, change)
