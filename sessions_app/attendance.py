"""Who is on a session's list, and who is here."""

from collections.abc import Sequence
from typing import Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Prefetch
from django.shortcuts import get_object_or_404
from django.utils import timezone

from people.groups import enrol
from people.models import Action, Student
from people.names import screen_names
from sessions_app import auditing, codes, tabling
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.log import history, store
from sessions_app.log.controls import SeatsChanged
from sessions_app.models import LIVE, Device, Participant, Session, Stage

Attendance = Literal["here", "absent", "left"]


def roll_call(actor: Actor, session_id: UUID) -> list[Participant]:
    """Everyone on the list, with their table, seats and the devices that are in or waiting."""
    session = run_session(actor, session_id, lock=False)
    auditing.record(actor, Action.SESSION_READ, session)
    current = Device.objects.filter(status__in=[Device.Status.ACTIVE, Device.Status.WAITING])
    people = session.participants.select_related("table")
    return list(people.prefetch_related("seats", Prefetch("devices", current)))


def enlist(session: Session, students: Sequence[Student]) -> list[Participant]:
    taken = list(session.participants.values_list("name", flat=True))
    return Participant.objects.bulk_create(
        Participant(
            session=session,
            student=student,
            name=name,
            code=codes.new_code() if session.group.is_therapy else None,
        )
        for student, name in zip(students, screen_names(students, taken), strict=True)
    )


@transaction.atomic
def add_latecomers(actor: Actor, session_id: UUID, *, names: str) -> None:
    """Adds students who were not on the list, to the group as well as to this session."""
    session = run_session(actor, session_id, *LIVE)
    for person in enlist(session, enrol(session.group, names)):
        arrive(actor, session, person)
    store.append_to_all(session, actor, SeatsChanged())


@transaction.atomic
def mark(actor: Actor, session_id: UUID, participant_id: int, attendance: Attendance) -> None:
    """Someone who has left keeps their place in the report. Someone absent was never there."""
    session = run_session(actor, session_id, *LIVE)
    person = get_object_or_404(session.participants, pk=participant_id)
    auditing.record_change(actor, session)
    table = person.table
    if attendance == "here":
        arrive(actor, session, person)
    else:
        earlier = history.sittings(store.tables_of(session)[0])
        if attendance == "absent" and earlier:  # only from today's: the earlier day's stands
            person.left_at = person.left_at or earlier[-1][1]
        elif attendance == "absent" or session.stage == Stage.OPEN:
            person.end_spell()
            person.absent, person.table, person.arrived_at, person.left_at = True, None, None, None
            person.seats.all().delete()
        elif person.is_here:
            person.left_at = timezone.now()
        person.stepped_out = False
        person.save()
        person.devices.exclude(status=Device.Status.LAPSED).update(status=Device.Status.REMOVED)
        tabling.hand_on_host(session, table)
    store.append_to_all(session, actor, SeatsChanged())


def arrive(actor: Actor, session: Session, person: Participant) -> None:
    if person.table_id is None and session.stage != Stage.OPEN:
        person.arrived_at = timezone.now()
    elif person.left_at:
        met = history.meetings(store.tables_of(session)[0])[-1]
        person.away += timezone.now() - max(person.left_at, met)
    person.absent, person.left_at = False, None
    person.save()
    tabling.place(actor, session, person)
