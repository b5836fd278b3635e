"""A facilitator's private calendar feed. It leaves the building, so it names no student."""

import secrets
from datetime import datetime, timedelta

from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from people.masking.finder import Finder
from people.models import Staff
from sessions_app import calendar
from sessions_app.models import Session

PAST, FUTURE = timedelta(days=90), timedelta(days=730)


def set_feed(actor: Staff, on: bool) -> None:
    """Switching it on again makes a new address, and the old one stops working."""
    actor.feed_key = secrets.token_urlsafe(24) if on else None
    actor.save(update_fields=["feed_key"])


def outside_label(session: Session) -> str:
    """A group or a scenario may be named after a child, and a therapy group's name is private."""
    label = f"{session.group}: {session}"
    if session.group.is_therapy or Finder(session.group.everyone().names()).find(label):
        return _("Aside session")
    return label


def feed(key: str) -> bytes:
    import icalendar  # here, because it is slow to load and seldom needed

    owner, now = get_object_or_404(Staff, feed_key=key, is_active=True), timezone.now()
    document = icalendar.Calendar({"version": "2.0", "prodid": "-//Aside//Sessions//EN"})
    document.add("method", "PUBLISH")  # without one, DTSTAMP would claim each event just changed
    document.add("x-wr-calname", "Aside")
    # A calendar must hold at least one component, even when it has no event.
    zone, standard = icalendar.Timezone({"tzid": "UTC"}), icalendar.TimezoneStandard()
    standard.add("dtstart", datetime(1970, 1, 1))  # noqa: DTZ001
    standard.add("tzoffsetfrom", timedelta())
    standard.add("tzoffsetto", timedelta())
    zone.add_component(standard)
    document.add_component(zone)

    def add(uid: str, sequence: int, start: datetime, end: datetime, **more: str) -> None:
        event = icalendar.Event()
        times = {"dtstamp": now, "dtstart": start} | ({"dtend": end} if end > start else {})
        for name, value in {"uid": f"{uid}@aside", "sequence": sequence, **times, **more}.items():
            event.add(name, value)
        document.add_component(event)

    slots = calendar.between(owner, now - PAST, now + FUTURE)
    labels = {(s.session.group_id, s.session.title): s.session for s in slots}
    safe = {key: outside_label(session) for key, session in labels.items()}
    for session, start, end, second_day in slots:
        summary = safe[session.group_id, session.title]
        if second_day:
            add(
                f"{session.pk}-debrief",
                session.sequence,
                start,
                end,
                summary=_("%s (debrief)") % summary,
            )
        else:
            add(str(session.pk), session.sequence, start, end, summary=summary)
    for gone in owner.cancellations.filter(starts_at__gt=now - PAST):
        cancelled = {"summary": _("Cancelled"), "status": "CANCELLED"}
        add(str(gone.pk), gone.sequence, gone.starts_at, gone.ends_at, **cancelled)
        if gone.debrief_at:
            add(f"{gone.pk}-debrief", gone.sequence, gone.debrief_at, gone.debrief_at, **cancelled)
    content: bytes = document.to_ical()
    return content
