"""What keeps a session's time true when nobody ends it, or when the computer's clock jumps."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from people import audit
from people.models import Action
from sessions_app import attendance, stages
from sessions_app.access import get_session
from sessions_app.actors import SYSTEM
from sessions_app.log import store
from sessions_app.log.controls import ClockJumped
from sessions_app.meetings import running
from sessions_app.models import UNDER_WAY, Entry, Session
from sessions_app.models.session import CLOCK_SLACK, LONGEST_QUIET, unbelievable

_JUMP = Q(move="", events__contains=ClockJumped.__struct_config__.tag)


def check_all(sessions: QuerySet[Session]) -> None:
    now = timezone.now()
    for pk, active_at in sessions.filter(stage__in=UNDER_WAY).values_list("pk", "active_at"):
        if active_at and unbelievable(active_at, now):
            check(pk)


@transaction.atomic
def check(session_id: UUID, **_signal: object) -> None:
    """Closes it at its last activity if it was left running, or allows for a clock set back."""
    session, now = get_session(SYSTEM, session_id, lock=True), timezone.now()
    if session.stage not in UNDER_WAY:
        return
    last = _last_activity(session)
    latest = max(last, *(store.read(ref).at or last for ref in store.tables_of(session)))
    if now < latest - CLOCK_SLACK:
        _allow_for(session, latest, now)
    elif now - last > LONGEST_QUIET:
        stages.close(SYSTEM, session_id, left_at=last)
        if not session.rehearsal:
            organisation, sealed = session.group.organisation, session.group.is_therapy
            audit.record(organisation, Action.SESSION_ABANDON, session_id, sealed=sealed)
    elif last != session.active_at:
        Session.objects.filter(pk=session_id).update(active_at=last)


def clock_jumped(before: datetime, after: datetime) -> None:
    """For whoever saw it happen. A move may have found it out a moment sooner."""
    for pk in Session.objects.filter(stage__in=UNDER_WAY).values_list("pk", flat=True):
        with transaction.atomic():
            session = get_session(SYSTEM, pk, lock=True)
            last = Entry.objects.filter(_JUMP, table__session=session).order_by("pk").last()
            if session.stage in UNDER_WAY and not (last and abs(last.at - after) < CLOCK_SLACK):
                _allow_for(session, before, after)
        check(pk)


def _allow_for(session: Session, before: datetime, after: datetime) -> None:
    """Every countdown has as long to go as it had before."""
    by = after - before
    session.active_at = _last_activity(session) + min(by, timedelta())
    session.clock_ends_at = session.clock.shifted(by).ends_at
    session.save(update_fields=["active_at", "clock_ends_at"])
    running.clock_jumped(session, before, after)
    attendance.shift_places(session, min(by, timedelta()))
    store.append_to_all(session, SYSTEM, ClockJumped(by.total_seconds()))


def _last_activity(session: Session) -> datetime:
    assert session.active_at
    by_a_person = Q(staff__isnull=False) | Q(participant__isnull=False) | Q(move="pass")
    lines = Entry.objects.filter(table__session=session).filter(by_a_person | _JUMP)
    line = lines.order_by("pk").last()  # as they were written, whatever the clock said
    # A jump took in all that came before it.
    acted = line and (line.move or line.staff_id or line.participant_id)
    return max(session.active_at, line.at) if line and acted else session.active_at
