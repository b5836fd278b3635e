"""Every move of many sessions as one CSV, written a session at a time and with no game replayed."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from django.utils.translation import gettext as _

from debrief.reports import unnaming
from debrief.reports.document import Cell
from debrief.reports.formats.csv import ENCODING, inert
from people.models import Staff
from sessions_app.log.history import standing_moves
from sessions_app.models import Session

COLUMNS = "session group scenario table line time move voice entered_by text text_is"


def write_moves(actor: Staff, sessions: Iterable[Session], out: IO[bytes], *, named: bool) -> None:
    out.write(_as_csv([COLUMNS.split()]).encode(ENCODING))
    for session in sessions:
        out.write(_as_csv(_rows(actor, session, named)).encode())


def _as_csv(rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _rows(actor: Staff, session: Session, named: bool) -> Iterator[Sequence[Cell]]:
    zone = actor.organisation.zone
    mask: unnaming.Mask = str
    if named:
        names = {pk: inert(name) for pk, name in session.participants.values_list("pk", "name")}
    else:
        mask = unnaming.mask_for(unnaming.names_to_hide(session.group))
        names = {pk: _("Student %d") % n for pk, n in unnaming.numbers_in(session).items()}
    about = str(session.pk), inert(mask(session.group.name)), inert(mask(session.title))
    leader, erased, clock = inert(session.leader.name), _("A student"), _("The clock")
    for table in session.tables.all():
        for line, (seat, participant, staff) in standing_moves(table):
            text = " · ".join(line.words.values())
            yield (
                *about,
                table.number,
                line.number,
                line.at.astimezone(zone).isoformat(" ", "seconds")[:19],
                line.move,
                seat,
                names.get(participant, erased) if participant else leader if staff else clock,
                text and inert(mask(text)),
                text and "fiction, in role",
            )
