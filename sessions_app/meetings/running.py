"""Keeps a live session's meeting. Every caller that writes holds the session's lock."""

from collections.abc import Callable
from datetime import datetime, timedelta
from uuid import UUID

import msgspec
from django.db.models import F, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from sessions_app.meetings import stretches
from sessions_app.meetings.stretches import Stretch
from sessions_app.models import Attendance, Meeting, Participant, Session, Stage

# A debrief that is resumed this soon after the end is the same meeting, with a break in it.
SAME_MEETING = timedelta(hours=1)


def latest(session: Session) -> Meeting:
    return session.meetings.latest("number")


def begin(session: Session) -> Meeting:
    """Its time starts with the next `take_stock`."""
    now, last = timezone.now(), session.meetings.order_by("number").last()
    session.active_at = now
    if last and last.ends_at and not last.voided_at and abs(now - last.ends_at) <= SAME_MEETING:
        return last
    if last:  # whoever had gone home, or has since left the group, is not back yet
        gone = session.participants.exclude(left_at=None, student__in=_on_the_list(session))
        gone.update(absent=True, left_at=Coalesce("left_at", Value(session.ended_at or now)))
    return session.meetings.create(
        group=session.group,
        number=last.number + 1 if last else 0,
        held_by=session.facilitator,
        title=session.title,
        starts_at=now,
    )


def take_stock(session: Session) -> None:
    """After any change of stage, to whether the clock is paused, or to who is here."""
    meeting = latest(session)
    rows = dict(meeting.attendance.values_list("student", "pk"))
    here = set(session.participants.here().values_list("student", flat=True))
    expected = here.union(() if rows else _on_the_list(session))
    new = (Attendance(meeting=meeting, student_id=student) for student in expected - rows.keys())
    rows |= {row.student_id: row.pk for row in Attendance.objects.bulk_create(new)}
    stage = "" if session.clock.paused else str(session.stage)
    now = timezone.now() if meeting.ends_at or meeting.is_running else meeting.starts_at
    present = frozenset(rows[student] for student in here)
    _revise(meeting, lambda so_far: stretches.changed(so_far, now, stage, present))


def was_here_since(person: Participant, moment: datetime | None) -> None:
    """Or with None, from the start."""
    meeting = latest(person.session)
    since = moment or meeting.starts_at
    row = meeting.attendance.get(student=person.student_id)
    _revise(meeting, lambda so_far: stretches.there_since(so_far, since, row.pk))


def was_never_here(person: Participant) -> None:
    meeting = latest(person.session)
    rows = set(meeting.attendance.filter(student=person.student_id).values_list("pk", flat=True))
    _revise(meeting, lambda so_far: stretches.never_there(so_far, rows))


def clock_jumped(session: Session, before: datetime, after: datetime) -> None:
    """Forwards, the computer was asleep. Backwards, what it has recorded so far is corrected."""
    meeting, by = latest(session), after - before
    if after > before:
        _revise(meeting, lambda so_far: stretches.without(so_far, before, after))
    else:
        _revise(meeting, lambda so_far: stretches.shifted(so_far, by))
        move(meeting, by)


def move(meeting: Meeting, by: timedelta) -> None:
    later = {"starts_at": F("starts_at") + by, "ends_at": F("ends_at") + by}
    meeting.attendance.update(**later)
    Meeting.objects.filter(pk=meeting.pk).update(**later)
    meeting.refresh_from_db(fields=list(later))


def close(session: Session, until: datetime, *, left_running: bool) -> None:
    meeting = latest(session)
    rows = count(meeting, until)
    meeting.stretches, meeting.left_running = [], left_running
    meeting.notes_due = session.group.is_therapy
    meeting.save()
    Attendance.objects.bulk_update(rows, ["starts_at", "ends_at", "seconds"], batch_size=100)


def count(meeting: Meeting, until: datetime) -> list[Attendance]:
    """Its attendance. A running meeting's time is added to that and to it, and nothing is saved."""
    rows = list(meeting.attendance.all())
    if not meeting.is_running:
        return rows
    absent = Participant.objects.filter(session=meeting.session_id, absent=True)
    missing = set(absent.values_list("student", flat=True))
    so_far = stretches.never_there(_read(meeting), {r.pk for r in rows if r.student_id in missing})
    totals = stretches.totals(so_far, until)
    meeting.play_seconds += round(totals.seconds.get(Stage.PLAY, 0))
    meeting.debrief_seconds += round(totals.seconds.get(Stage.DEBRIEF, 0))
    for row in rows:
        meeting.size -= row.seconds is not None
        if stay := totals.stays.get(row.pk):
            row.starts_at, row.ends_at = row.starts_at or stay.starts_at, stay.ends_at
            row.seconds = (row.seconds or 0) + round(stay.seconds)
        meeting.size += row.seconds is not None
    if not meeting.ends_at:  # anyone who was erased while it ran was still there
        meeting.size += len(totals.stays.keys() - {row.pk for row in rows})
    meeting.ends_at = max((row.ends_at for row in rows if row.ends_at), default=meeting.starts_at)
    return rows


def _on_the_list(session: Session) -> set[UUID]:
    """Not someone who has left the group since the session was opened."""
    listed = session.participants.filter(student__groups=session.group_id)
    return set(listed.values_list("student", flat=True))


def _read(meeting: Meeting) -> list[Stretch]:
    return msgspec.convert(meeting.stretches, list[Stretch])


def _revise(meeting: Meeting, change: Callable[[list[Stretch]], list[Stretch]]) -> None:
    so_far = _read(meeting)
    if (revised := change(so_far)) != so_far:
        meeting.stretches = msgspec.to_builtins(revised)
        meeting.save(update_fields=["stretches"])
