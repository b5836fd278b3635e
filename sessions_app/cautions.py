"""What a facilitator may want to change about sessions that are planned."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone

from people.models import Holiday, Staff
from sessions_app import calendar
from sessions_app.models import Session, Stage
from sessions_app.planning import mentioned_in
from sessions_app.school_days import SchoolDays


class Caution(NamedTuple):
    session: Session
    topics: list[str]  # that its group avoids
    private: bool  # whether it mentions one that a client avoids
    clashes: list[calendar.Slot]
    holiday: Holiday | None
    past: bool


def about(actor: Staff, sessions: Sequence[Session], private: Sequence[str]) -> list[Caution]:
    """One for each session that needs it. `private` are clients' own topics to avoid."""
    days, zone = SchoolDays(actor.organisation), actor.organisation.zone
    today, others = timezone.localdate(timezone=zone), calendar.clashes(actor, sessions)
    found = []
    for session in sessions:
        slots = calendar.slots_of(session) if session.stage == Stage.SCHEDULED else []
        dates = [slot.starts_at.astimezone(zone).date() for slot in slots]
        caution = Caution(
            session,
            mentioned_in(session, session.group.topics_to_avoid),
            bool(mentioned_in(session, private)),
            [other for other in others if other.clashes_with(slots)],
            next(filter(None, map(days.holiday_on, dates)), None),
            any(day < today for day in dates),
        )
        if any(caution[1:]):
            found.append(caution)
    return found
