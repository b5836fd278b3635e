"""Searching the audit trail, without it showing who is in therapy."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import asdict

from debrief.reports.document import Cell
from debrief.reports.filenames import file_name
from debrief.reports.formats.csv import ENCODING, csv_lines, inert
from people import audit
from people.models import Action, AuditEntry, AuditLink, Role, Staff, Student
from records.oversight import finding, requesting, subjects
from records.oversight.requesting import Kind
from sessions_app.calendar import within_days

BATCH = 500


class Line(Struct, frozen=True):
    """A sealed one, about therapy or a request, has no ids unless a request opens it."""

    id: int
    at: datetime
    staff: int | None
    action: str
    subject: str
    students: list[UUID]
    sealed: bool
    # The same again, for people to read.
    local_time: str
    time_zone: str
    who: str
    what: str
    about: str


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

    def before(self, entry_id: int | None) -> QuerySet[AuditEntry]:
        return self.entries if entry_id is None else self.entries.filter(pk__lt=entry_id)

    def lines(self, entries: Iterable[AuditEntry]) -> list[Line]:
        entries = list(entries)
        linked: dict[int, list[UUID]] = {entry.pk: [] for entry in entries}
        links = AuditLink.objects.filter(entry__in=list(linked)).order_by("student")
        for entry_id, student in links.values_list("entry", "student"):
            linked[entry_id].append(student)
        # Sealed first, so that nothing is put into words that its ids wouldn't have shown.
        shown = [(entry, *self._visible(entry, linked[entry.pk])) for entry in entries]
        organisation = self.actor.organisation
        about = subjects.describe(organisation, ((e.action, subject) for e, subject, _ids in shown))
        staff = organisation.staff.filter(pk__in={e.staff_id for e in entries if e.staff_id})
        names = dict(staff.values_list("pk", "name"))
        actions = {action.value: str(action.label) for action in Action}
        return [
            Line(
                entry.pk, entry.at, entry.staff_id, entry.action, subject, students, entry.sealed,
                local_time=f"{organisation.local(entry.at):%Y-%m-%d %H:%M:%S}",
                time_zone=organisation.time_zone,
                who=names[entry.staff_id] if entry.staff_id else _("Aside or its operator"),
                what=actions[entry.action],
                about=_("Sealed")
                if entry.sealed and not students
                else about.get((entry.action, subject), ""),
            )
            for entry, subject, students in shown
        ]  # fmt: skip

    def export(self) -> tuple[str, Iterator[bytes]]:
        """A CSV's name, and its content a little at a time."""
        audit.record(self.actor, Action.AUDIT_EXPORT)
        today = self.actor.organisation.today()
        return file_name("csv", _("audit trail"), today), self._chunks()

    def _chunks(self) -> Iterator[bytes]:
        yield csv_lines([Line.__struct_fields__])[0].encode(ENCODING)
        before = None
        while lines := self.lines(self.before(before)[:BATCH]):
            before = lines[-1].id
            yield "".join(csv_lines(map(_row, lines))).encode()

    def _visible(self, entry: AuditEntry, students: list[UUID]) -> tuple[str, list[UUID]]:
        """Its subject and students, as far as this search may show them."""
        if not entry.sealed:
            return entry.subject, students
        students = [student for student in students if student in self.unsealed]
        return entry.subject if students else "", students


def _row(line: Line) -> list[Cell]:
    written = {"at": line.at.isoformat(), "students": " ".join(map(str, line.students))}
    return [*map(inert, (asdict(line) | written).values())]


def _about(entries: QuerySet[AuditEntry], students: Iterable[UUID]) -> QuerySet[AuditEntry]:
    return entries.filter(pk__in=AuditLink.objects.filter(student__in=students).values("entry"))


def _as_ids(text: str) -> list[UUID]:
    """An erased student has no name left to search by."""
    try:
        return [UUID(text.strip())]
    except ValueError:
        return []
