"""Carrying unfinished games on into a later session."""

from uuid import UUID

from django.utils.translation import gettext as _

from people.models import Staff
from people.refusals import Refused
from sessions_app.access import run_session
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Seat, Session, Stage
from sessions_app.tabling import add_table


def unfinished(session: Session) -> bool:
    return any(not store.read(ref).over for ref in store.tables_of(session))


def can_continue(session: Session) -> bool:
    return (
        session.stage == Stage.ENDED
        and not (session.rehearsal or hasattr(session, "sequel"))
        and unfinished(session)
    )


def to_continue(actor: Staff, session_id: UUID) -> Session:
    earlier = run_session(actor, session_id)
    if not can_continue(earlier):
        message = _(
            "A game can be continued once, after its session has ended, and only if it isn’t over."
        )
        raise Refused(message, "cannot_continue", "continues")
    return earlier


def carry_over(actor: Staff, session: Session, earlier: Session) -> None:
    """The same tables, with everyone in their old seat. One whose game is over starts afresh."""
    listed = {person.student_id: person for person in session.participants.all()}
    for old in earlier.tables.all():
        left_off = store.read(TableRef.of(old))
        resumed = {} if left_off.over else {"previous": old, "base": left_off.number}
        table = add_table(actor, session, old.number, **resumed)
        session.participants.filter(student__in=old.members.values("student")).update(table=table)
        Seat.objects.bulk_create(
            Seat(table=table, role=role, participant=listed[student])
            for role, student in old.seats.values_list("role", "participant__student")
            if student in listed
        )
