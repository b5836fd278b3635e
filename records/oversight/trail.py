"""Searching the audit trail, without it showing who is in therapy."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import asdict

from debrief.reports.document import Sheet
from debrief.reports.formats.csv import sheets_as_csv
from debrief.reports.writing import file_name
from people import audit
from people.models import Action, AuditEntry, AuditLink, Role, Staff, Student
from people.refusals import Invalid
from records.files import Made
from records.oversight import finding, requesting
from records.oversight.requesting import Kind
from sessions_app.calendar import within_days

MOST_EXPORTED = 100_000


class Line(Struct, frozen=True):
    """A sealed one, about therapy or a request, has no ids unless a request opens it."""

    id: int
    at: datetime
    staff: int | None
    action: str
    subject: str
    students: list[UUID]
    sealed: bool


class Search:
    """`student` is a name or an id. `request` is an open one, for its student's whole trail."""

    def __init__(
        self,
        actor: Staff,
        *,
        staff: int | None = None,
        student: str = "",
        request: UUID | None = None,
        first_day: date | None = None,
        last_day: date | None = None,
    ) -> None:
        actor.require(Role.ADMIN)
        self.actor, self.students, self.unsealed = actor, list[Student](), set[UUID]()
        found = actor.organisation.audit.filter(within_days(actor, "at", first_day, last_day))
        if request:
            opened = requesting.get_settled(actor, request, Kind.COPY, Kind.EMERGENCY)
            self.students = list(opened.students)
            self.unsealed = {each.pk for each in self.students}
            found = _about(found, self.unsealed)
        elif student:
            self.students = finding.in_classes(actor.organisation, student)
            ids = [each.pk for each in self.students] or _as_ids(student)
            found = _about(found.filter(sealed=False), ids)
        self.entries = found.filter(staff=staff) if staff else found
        audit.record_visit(actor, Action.AUDIT_READ, request, self.unsealed, sealed=bool(request))

    def lines(self, entries: Iterable[AuditEntry]) -> list[Line]:
        entries = list(entries)
        linked: dict[int, list[UUID]] = {entry.pk: [] for entry in entries}
        links = AuditLink.objects.filter(entry__in=list(linked)).order_by("student")
        for entry_id, student in links.values_list("entry", "student"):
            linked[entry_id].append(student)
        return [self._line(entry, linked[entry.pk]) for entry in entries]

    def export(self) -> Made:
        if self.entries.count() > MOST_EXPORTED:
            message = _("That is over %s entries. Choose fewer days.") % f"{MOST_EXPORTED:,}"
            raise Invalid(message)
        rows: list[dict[str, Any]] = []
        while batch := self.entries.filter(pk__lt=rows[-1]["id"] if rows else 2**62)[:500]:
            rows += [
                asdict(line)
                | {"at": line.at.isoformat(), "students": " ".join(map(str, line.students))}
                for line in self.lines(batch)
            ]
        audit.record(self.actor, Action.AUDIT_EXPORT)
        name = file_name("csv", _("audit trail"), timezone.localdate())
        return Made(name, sheets_as_csv([Sheet("audit", rows)]))

    def _line(self, entry: AuditEntry, students: list[UUID]) -> Line:
        subject = entry.subject
        if entry.sealed:
            students = [student for student in students if student in self.unsealed]
            subject = subject if students else ""
        return Line(
            entry.pk, entry.at, entry.staff_id, entry.action, subject, students, entry.sealed
        )


def _about(entries: QuerySet[AuditEntry], students: Iterable[UUID]) -> QuerySet[AuditEntry]:
    return entries.filter(pk__in=AuditLink.objects.filter(student__in=students).values("entry"))


def _as_ids(text: str) -> list[UUID]:
    """An erased student has no name left to search by."""
    try:
        return [UUID(text.strip())]
    except ValueError:
        return []
