"""Every move of many sessions as one CSV, written a table at a time and with no game replayed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import IO

from django.utils.translation import gettext as _

from debrief.reports import unnaming
from debrief.reports.document import Cell
from debrief.reports.formats.csv import ENCODING, csv_lines, inert
from people.models import Staff
from sessions_app.log.history import nobody
from sessions_app.log.skimming import standing_moves
from sessions_app.models import Session, Table

COLUMNS = "session,group,scenario,table,line,time,move,voice,entered_by,text,text_is\r\n"


def write_moves(actor: Staff, sessions: Iterable[Session], out: IO[bytes], *, named: bool) -> None:
    out.write(COLUMNS.encode(ENCODING))
    for session in sessions:
        mask: unnaming.Change = str
        if named:
            names = dict(session.participants.values_list("pk", "name"))
        else:
            mask = cache(unnaming.mask_for(session.group))
            names = {pk: _("Student %d") % n for pk, n in unnaming.numbers_in(session).items()}
        about = str(session.pk), inert(mask(session.group.name)), inert(mask(session.title))
        for table in session.tables.all():
            # Quoted once, since it is a third of every row.
            start = csv_lines([(*about, table.number, "")])[0].removesuffix("\r\n")
            rows = csv_lines(_rows(actor, table, names, mask))
            out.write(start.join(["", *rows]).encode())


def _rows(
    actor: Staff, table: Table, names: dict[int, str], mask: Callable[[str], str]
) -> Iterator[Sequence[Cell]]:
    @cache
    def local(minute: str) -> str:
        moment = datetime.fromisoformat(minute).replace(tzinfo=UTC)
        return f"{actor.organisation.local(moment):%Y-%m-%d %H:%M}"

    @cache
    def staff_name(pk: int) -> Cell:
        return inert((actor if pk == actor.pk else Staff.objects.get(pk=pk)).name)

    students = {pk: inert(name) for pk, name in names.items()}
    erased, unsigned = _("A student"), cache(nobody)
    for number, at, move, seat, student, staff, text, hidden in standing_moves(table):
        yield (
            number,
            local(at[:16]) + at[16:19],
            move,
            seat,
            students.get(student, erased)
            if student
            else (staff_name(staff) if staff else unsigned(move)),
            text and inert(mask(text)),
            "fiction, in role" if text and not hidden else "",
        )
