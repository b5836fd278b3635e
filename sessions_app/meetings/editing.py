"""Changes a meeting that has ended, keeping its own times and its students' in step."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef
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
    absent = meeting.attendance.filter(seconds=None, meeting__on_paper=True)
    strangers = absent.exclude(student__in=meeting.group.members_at(meeting.starts_at))
    return list(strangers.values_list("student", flat=True))


def set_length(meeting: Meeting, play: int | None, debrief: int | None) -> None:
    """Whoever stayed to the end gains or loses the difference."""
    before = meeting.play_seconds + meeting.debrief_seconds
    if play is not None and play != meeting.play_minutes:
        meeting.play_seconds = checked_seconds(play, "play_minutes")
    if debrief is not None and debrief != meeting.debrief_minutes:
        meeting.debrief_seconds = checked_seconds(debrief, "debrief_minutes")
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
    seconds = checked_seconds(minutes, "debrief_minutes")
    if seconds > meeting.play_seconds:
        raise Invalid(_("That is longer than the whole session."), "debrief_minutes")
    meeting.play_seconds, meeting.debrief_seconds = meeting.play_seconds - seconds, seconds
    meeting.save()


def set_minutes(meeting: Meeting, minutes: Mapping[UUID, int]) -> None:
    with _refitting(meeting) as rows:
        for student, wanted in minutes.items():
            row = rows.setdefault(student, Attendance(meeting=meeting, student_id=student))
            if wanted and wanted != row.minutes:
                _stay_for(row, meeting, checked_seconds(wanted, "minutes"))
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


def overlap(meeting: Meeting, students: Collection[UUID] | None = None) -> str:
    """A sentence, if one of them is recorded at another meeting at the same time."""
    ours = meeting.attendance.present().filter(
        student=OuterRef("student"),
        starts_at__lt=OuterRef("ends_at"),
        ends_at__gt=OuterRef("starts_at"),
    )
    who = meeting.attendance.values_list("student", flat=True) if students is None else students
    elsewhere = Attendance.objects.held().filter(Exists(ours), student__in=who)
    clash = elsewhere.exclude(meeting=meeting).select_related("student", "meeting").first()
    if meeting.voided_at or not (clash and clash.ends_at):
        return ""
    local = meeting.group.organisation.local
    return _(
        "%(name)s is also recorded at “%(title)s” from %(start)s to %(end)s that day. "
        "Correct one of the two, or void it."
    ) % {
        "name": clash.student,
        "title": clash.meeting,
        "start": date_format(local(clash.began), "H:i"),
        "end": date_format(local(clash.ends_at), "H:i"),
    }


def check_no_overlap(meeting: Meeting, students: Collection[UUID]) -> None:
    if sentence := overlap(meeting, students):
        raise Invalid(sentence, "starts_at")


def _stay_for(row: Attendance, meeting: Meeting, seconds: int) -> None:
    """More time fills what they had missed of the meeting, before it makes the meeting longer."""
    length, start, end = timedelta(seconds=seconds), row.began, row.ends_at or row.began
    if seconds < (row.seconds or 0) or end - start < length:
        start = max(meeting.starts_at, min(start, (meeting.ends_at or end) - length))
        end = start + length
    row.starts_at, row.ends_at, row.seconds = start, end, seconds


@contextmanager
def _refitting(meeting: Meeting) -> Iterator[Rows]:
    """A meeting lasts as long as its longest stay. Pauses give way first, then its last stage."""
    rows = {row.student_id: row for row in meeting.attendance.all()}
    before = _stays(rows)
    yield rows
    if (after := _stays(rows)) == before:
        return
    meeting.size += len(after) - len(before)
    longer = _longest(after) - _longest(before)
    if longer < 0:
        unpaused = meeting.play_seconds + meeting.debrief_seconds
        longer = max(longer, min(_longest(after) - unpaused, 0))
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


def checked_seconds(minutes: int, field: str) -> int:
    if not 0 <= minutes <= MOST_MINUTES:
        raise Invalid(_("Give from 0 to %d minutes.") % MOST_MINUTES, field)
    return minutes * 60
