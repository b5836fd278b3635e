"""Which lines of a game are one student's. The log names a seat and a typist, never a speaker."""

from collections.abc import Iterator
from typing import NamedTuple

from sessions_app.content.personalising import texts_of
from sessions_app.models import Entry, Mode, Participant, Session


class Spoken(NamedTuple):
    entry: Entry
    alone: bool  # nobody else can have said it
    typed: bool  # on their own device


def typed_lines(session: Session) -> Iterator[Entry]:
    """Leaves out the library's own words, unless a student chose them."""
    ready_made = set(texts_of(session.lesson))
    entries = Entry.objects.filter(table__session=session).exclude(words={})
    for entry in entries.select_related("table").order_by("table__number", "number"):
        if entry.participant_id or set(entry.words.values()) - ready_made:
            yield entry


def spoken_by(person: Participant) -> Iterator[Spoken]:
    session = person.session
    everyone = session.participants.select_related("table").prefetch_related("seats")
    spells = [(other.pk, *spell) for other in everyone for spell in other.spells()]
    for entry in typed_lines(session):
        holders = {
            who
            for who, table, roles, start, end in spells
            if (table, entry.seat in roles) == (entry.table.number, True)
            and start <= entry.at.timestamp() <= end
        }
        # On a shared device, whoever joined types for the whole table.
        typist = entry.participant_id if session.mode == Mode.EACH or not holders else None
        speakers = {typist} if typist in holders else holders | {typist} - {None}
        if entry.move and person.pk in speakers:
            yield Spoken(entry, len(speakers) == 1, typist == person.pk)
