"""Changes a meeting that has ended, keeping its own times and its students' in step."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from people.refusals import Invalid
from sessions_app.meetings import running
from sessions_app.meetings.stretches import Stay
from sessions_app.models import Attendance, Meeting
from sessions_app.planning import check_year

MOST_MINUTES = 600
Rows = dict[UUID, Attendance]


def check_past(starts_at: datetime) -> None:
    check_year(starts_at, "starts_at")
    if starts_at > timezone.now():
        raise Invalid(_("That is still to come. Check the date."), "starts_at")


def move_to(meeting: Meeting, starts_at: datetime) -> None:
    check_past(starts_at)
    if session := meeting.session:
        others = session.meetings.held()
        before = others.filter(number__lt=meeting.number, starts_at__gte=starts_at)
        after = others.filter(number__gt=meeting.number, starts_at__lte=starts_at)
        if before.exists() or after.exists():
            raise Invalid(_("The debrief has to come after the game."), "starts_at")
    running.move(meeting, starts_at - meeting.starts_at)


def absent_before_joining(meeting: Meeting) -> list[UUID]:
    """A live session had its own list. One on paper has whoever was in the group on its date."""
    absent = meeting.attendance.filter(seconds=None, meeting__session=None)
    strangers = absent.exclude(student__in=meeting.group.members_at(meeting.starts_at))
    return list(strangers.values_list("student", flat=True))


def set_length(meeting: Meeting, play: int | None, debrief: int | None) -> None:
    """Whoever stayed to the end gains or loses the difference."""
    before = meeting.play_seconds + meeting.debrief_seconds
    if play is not None and play != meeting.play_minutes:
        meeting.play_seconds = _seconds(play, "play_minutes")
    if debrief is not None and debrief != meeting.debrief_minutes:
        meeting.debrief_seconds = _seconds(debrief, "debrief_minutes")
    longer = meeting.play_seconds + meeting.debrief_seconds - before
    if not (longer and meeting.ends_at):
        return
    if not before + longer:
        raise Invalid(_("That leaves no time. If they didn’t meet, void it."), "play_minutes")
    was, end = meeting.ends_at, meeting.ends_at + timedelta(seconds=longer)
    for row in meeting.attendance.present():
        if row.ends_at and (row.ends_at == was or row.ends_at > end):
            seconds = (row.seconds or 0) + round((end - row.ends_at).total_seconds())
            if seconds <= 0:
                message = _("%s came after that. Correct their minutes first.")
                raise Invalid(message % row.student, "play_minutes")
            row.ends_at, row.seconds = end, seconds
            row.save()
    meeting.ends_at = end


def give_to_debrief(meeting: Meeting, minutes: int) -> None:
    """Out of the time that it has already."""
    seconds = _seconds(minutes, "debrief_minutes")
    if seconds > meeting.play_seconds:
        raise Invalid(_("That is longer than the whole session."), "debrief_minutes")
    meeting.play_seconds, meeting.debrief_seconds = meeting.play_seconds - seconds, seconds
    meeting.save()


def set_minutes(meeting: Meeting, minutes: Mapping[UUID, int]) -> None:
    with _refitting(meeting) as rows:
        for student, wanted in minutes.items():
            row = rows.setdefault(student, Attendance(meeting=meeting, student_id=student))
            if wanted and wanted != row.minutes:
                row.starts_at, row.seconds = row.began, _seconds(wanted, "minutes")
                row.ends_at = row.starts_at + timedelta(minutes=wanted)
            elif not wanted:
                row.starts_at = row.ends_at = row.seconds = None
            row.save()


def set_arrivals(meeting: Meeting, arrivals: Mapping[UUID, datetime]) -> None:
    """They keep their minutes."""
    with _refitting(meeting) as rows:
        for student, starts_at in arrivals.items():
            check_past(starts_at)
            if (row := rows[student]).starts_at and row.ends_at:
                row.starts_at, row.ends_at = starts_at, row.ends_at + (starts_at - row.starts_at)
                row.save()


def check_nobody_is_elsewhere(meeting: Meeting, students: Collection[UUID]) -> None:
    elsewhere = Attendance.objects.held().exclude(meeting=meeting)
    for row in meeting.attendance.present().filter(student__in=students):
        clash = elsewhere.filter(
            student=row.student_id, starts_at__lt=row.ends_at, ends_at__gt=row.starts_at
        ).first()
        if clash and clash.starts_at and clash.ends_at:
            local = meeting.group.organisation.local
            message = _(
                "%(name)s is already recorded at “%(title)s” from %(start)s to %(end)s that day. "
                "Change the time, or correct that meeting."
            )
            facts = {
                "name": row.student,
                "title": clash.meeting,
                "start": date_format(local(clash.starts_at), "H:i"),
                "end": date_format(local(clash.ends_at), "H:i"),
            }
            raise Invalid(message % facts, "starts_at")


@contextmanager
def _refitting(meeting: Meeting) -> Iterator[Rows]:
    """A meeting lasts as long as its longest stay. The last thing that it did gives or takes."""
    rows = {row.student_id: row for row in meeting.attendance.all()}
    before = _stays(rows)
    yield rows
    if (after := _stays(rows)) == before:
        return
    meeting.size += len(after) - len(before)
    longer = _longest(after) - _longest(before)
    debriefing = meeting.debrief_seconds or meeting.number
    to_debrief = max(longer, -meeting.debrief_seconds) if debriefing else 0
    meeting.debrief_seconds += to_debrief
    meeting.play_seconds = max(meeting.play_seconds + longer - to_debrief, 0)
    meeting.starts_at = min((stay.starts_at for stay in after), default=meeting.starts_at)
    meeting.ends_at = max((stay.ends_at for stay in after), default=meeting.starts_at)
    meeting.save()


def _stays(rows: Rows) -> list[Stay]:
    return [
        Stay(row.starts_at, row.ends_at, row.seconds or 0)
        for row in rows.values()
        if row.starts_at and row.ends_at
    ]


def _longest(stays: list[Stay]) -> int:
    return round(max((stay.seconds for stay in stays), default=0))


def _seconds(minutes: int, field: str) -> int:
    if not 0 <= minutes <= MOST_MINUTES:
        raise Invalid(_("Give from 0 to %d minutes.") % MOST_MINUTES, field)
    return minutes * 60
