"""Which lines of a game are one student's. The log names a seat and a typist, never a speaker."""

from collections.abc import Iterable, Iterator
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


def speakers(session: Session, entries: Iterable[Entry]) -> Iterator[tuple[Entry, set[int]]]:
    """Each move, with the participants who may have said it."""
    everyone = session.participants.select_related("table").prefetch_related("seats")
    spells = [(other.pk, *spell) for other in everyone for spell in other.spells()]
    for entry in entries:
        seated = [
            (who, roles)
            for who, table, roles, start, end in spells
            if table == entry.table.number and start <= entry.at.timestamp() <= end
        ]
        holders = {who for who, roles in seated if entry.seat in roles}
        # On a shared device, whoever joined types for the whole table.
        if entry.participant_id and session.mode == Mode.TABLE and not holders:
            holders = {who for who, _roles in seated}
        typist = entry.participant_id if session.mode == Mode.EACH or not holders else None
        if entry.move:
            yield (
                entry,
                {typist} if typist in holders else holders | ({typist} if typist else set()),
            )


def spoken_by(person: Participant) -> Iterator[Spoken]:
    session = person.session
    for entry, who in speakers(session, typed_lines(session)):
        if person.pk in who:
            own_device = session.mode == Mode.EACH or who == {entry.participant_id}
            yield Spoken(entry, len(who) == 1, own_device and entry.participant_id == person.pk)
