"""A session's meetings, as its report gives them."""

from datetime import datetime
from uuid import UUID

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec import Struct

from sessions_app.meetings import running
from sessions_app.models import Attendance, Meeting, Session


class Met(Struct, frozen=True):
    """Its times are in the organisation's time zone."""

    id: UUID
    number: int
    starts_at: datetime
    ends_at: datetime
    play_minutes: int
    debrief_minutes: int
    present: int
    debriefed: bool
    left_running: bool


class Roll:
    """Leaves out a voided meeting, unless they all are. One that is running is counted so far."""

    def __init__(self, session: Session) -> None:
        self.local, meetings = session.group.organisation.local, list(session.meetings.all())
        self.voided = bool(meetings) and all(meeting.voided_at for meeting in meetings)
        self.rows = {
            meeting: {row.student_id: row for row in running.count(meeting, timezone.now())}
            for meeting in meetings
            if self.voided or not meeting.voided_at
        }

    @property
    def meetings(self) -> list[Met]:
        return [
            Met(
                id=each.pk,
                number=each.number,
                starts_at=self.local(each.starts_at),
                ends_at=self.local(each.ends_at or each.starts_at),
                play_minutes=each.play_minutes,
                debrief_minutes=each.debrief_minutes,
                present=each.size,
                debriefed=bool(each.debriefed),
                left_running=each.left_running,
            )
            for each in self.rows
        ]

    def minutes(self, student: UUID) -> int:
        return sum(rows[student].minutes for rows in self.rows.values() if student in rows)

    def came(self, student: UUID) -> bool:
        return self.minutes(student) > 0

    def attendance(self, student: UUID) -> str:
        days = {m: self._at(m, rows[student]) for m, rows in self.rows.items() if student in rows}
        alike = [*days.values()] in (
            [word] * len(self.rows) for word in (_("Present"), _("Absent"))
        )
        if len(self.rows) == 1 or alike or not days:
            return next(iter(days.values()), _("Not in the group"))
        return "; ".join(
            f"{date_format(self.local(meeting.starts_at), 'j M')}: {text}"
            for meeting, text in days.items()
        )

    def _at(self, meeting: Meeting, row: Attendance) -> str:
        if not (row.starts_at and row.ends_at):
            return _("Absent")
        notes = []
        if row.starts_at > meeting.starts_at:
            notes.append(_("Arrived at %s") % date_format(self.local(row.starts_at), "H:i"))
        if meeting.ends_at and row.ends_at < meeting.ends_at:
            notes.append(_("Left at %s") % date_format(self.local(row.ends_at), "H:i"))
        return ", ".join(notes) or _("Present")
