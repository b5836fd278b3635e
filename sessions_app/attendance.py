"""Who is on a session's list, and who is here."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Literal
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import Prefetch
from django.shortcuts import get_object_or_404
from django.utils import timezone
from msgspec import Struct
from msgspec.structs import replace

from people import groups, namesakes
from people.models import Action, Student
from people.rosters.typed import read_names
from sessions_app import auditing, codes, tabling
from sessions_app.access import run_session
from sessions_app.actors import SYSTEM, Actor
from sessions_app.log import store
from sessions_app.log.controls import SeatsChanged
from sessions_app.log.snapshot import TableRef
from sessions_app.meetings import running
from sessions_app.models import LIVE, Attendance, Device, Participant, Seat, Session, Stage
from sessions_app.seating import can_be_given

Presence = Literal["here", "all_along", "absent", "left"]
# Here, this soon after Absent, takes it back: they lose no minutes.
SLIP = timedelta(minutes=2)


class Place(Struct):
    """What someone had when they were marked absent or gone, so that it can be given back."""

    since: datetime
    table: int
    roles: list[str]
    arrived_at: datetime | None
    stand_in: list[int]  # whoever was made host in their place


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
        for student, name in zip(students, namesakes.screen_names(students, taken), strict=True)
    )


@transaction.atomic
def add_latecomers(
    actor: Actor,
    session_id: UUID,
    *,
    names: str = "",
    same: UUID | None = None,
    namesake: bool = False,
) -> None:
    """Adds them to the group as well as to this session.

    A name that the group has, or had, is refused with a question. The answer is either
    the `same` student, who is then marked here, or `namesake`.
    """
    session = run_session(actor, session_id, *LIVE)
    group = session.group
    if same:
        known = get_object_or_404(group.everyone(), pk=same)
        if not group.students.contains(known):
            groups.admit(group, [known])
        auditing.record_change(actor, session)
        people = list(session.participants.filter(student=known)) or enlist(session, [known])
    else:
        if not namesake:
            label = partial(_as_shown, session)
            namesakes.check_new(read_names(names), list(group.everyone()), label, "names")
        people = enlist(session, groups.enrol(group, names))
    for person in people:
        arrive(actor, session, person)
    store.append_to_all(session, actor, SeatsChanged())


def _as_shown(session: Session, students: list[Student]) -> dict[UUID, str]:
    """Not by their full names, since this screen may be projected."""
    shown = dict(session.participants.values_list("student", "name"))
    unlisted = [student for student in students if student.pk not in shown]
    names = namesakes.screen_names(unlisted, list(shown.values()))
    return shown | {student.pk: name for student, name in zip(unlisted, names, strict=True)}


def follow_rename(student: Student, **_signal: object) -> None:
    """In sessions that are under way. An ended one keeps the names that were used in it."""
    live = Session.objects.filter(stage__in=LIVE, participants__student=student)
    for session_id in live.order_by("pk").values_list("pk", flat=True):
        session = run_session(SYSTEM, session_id)
        if session.stage not in LIVE:  # it ended while this waited for the lock
            continue
        people = list(session.participants.select_related("student").order_by("pk"))
        names = namesakes.screen_names([person.student for person in people])
        for person, name in zip(people, names, strict=True):
            person.name = name
        Participant.objects.bulk_update(people, ["name"])
        store.append_to_all(session, SYSTEM, SeatsChanged())


@transaction.atomic
def mark(actor: Actor, session_id: UUID, participant_id: int, attendance: Presence) -> None:
    """Someone who has left keeps their minutes. Someone absent was never at today's meeting."""
    session = run_session(actor, session_id, *LIVE)
    person = get_object_or_404(session.participants, pk=participant_id)
    auditing.record_change(actor, session)
    if attendance in ("here", "all_along"):
        arrive(actor, session, person, all_along=attendance == "all_along")
    else:
        _depart(session, person, absent=attendance == "absent" or session.stage == Stage.OPEN)
    store.append_to_all(session, actor, SeatsChanged())


def arrive(actor: Actor, session: Session, person: Participant, *, all_along: bool = False) -> None:
    """With their own table, parts and device, if they had any. `all_along`, they never went."""
    now, kept = timezone.now(), msgspec.convert(person.kept_place, Place | None)
    was_here, was_absent, under_way = person.is_here, person.absent, session.stage != Stage.OPEN
    slip = all_along or (was_absent and kept and timedelta() <= now - kept.since <= SLIP)
    had_come = slip or (kept and person.devices.filter(status=Device.Status.AWAY).exists())
    if person.table_id is None and under_way:
        person.arrived_at = now if not had_come else kept.arrived_at if kept else None
    person.absent, person.left_at, person.kept_place = False, None, None
    person.devices.bring_back()
    if kept:
        _give_back(session, person, kept)
    person.save()
    tabling.place(actor, session, person)
    if under_way:
        if was_absent and not had_come:
            running.was_never_here(person)
        running.take_stock(session)
        if slip and not was_here:
            running.was_here_since(person, kept.since if kept else None)


def shift_places(session: Session, by: timedelta) -> None:
    """When the computer's clock has been set back."""
    for person in session.participants.filter(kept_place__isnull=False):
        kept = msgspec.convert(person.kept_place, Place)
        person.kept_place = msgspec.to_builtins(replace(kept, since=kept.since + by))
        person.save(update_fields=["kept_place"])


def _depart(session: Session, person: Participant, *, absent: bool) -> None:
    now, table, was_here = timezone.now(), person.table, person.is_here
    roles = list(person.seats.values_list("role", flat=True))
    arrived_at, met_before = person.arrived_at, _met_before(session, person)
    if absent and not met_before:
        person.end_spell()
        person.table = person.arrived_at = person.left_at = None
        person.seats.all().delete()
    elif was_here:  # their table and parts are part of the game's record
        person.left_at = now
    person.absent, person.stepped_out = absent or person.absent, False
    person.save()
    person.devices.set_aside()
    stand_in = tabling.hand_on_host(session, table)
    if was_here and table:
        place = Place(now, table.number, roles, arrived_at, [stand_in.pk] if stand_in else [])
        person.kept_place = msgspec.to_builtins(place)
        person.save(update_fields=["kept_place"])
    if session.stage != Stage.OPEN:
        running.take_stock(session)


def _met_before(session: Session, person: Participant) -> bool:
    """Before the debrief was resumed."""
    theirs = Attendance.objects.present().filter(student=person.student_id)
    return theirs.filter(meeting__session=session).exists()


def _give_back(session: Session, person: Participant, kept: Place) -> None:
    table = session.tables.filter(number=kept.table).first()  # an empty one goes as play starts
    if table and person.table is None:
        person.table = table
        possible = can_be_given(store.read(TableRef.of(table)), person.pk)
        roles = [role for role in kept.roles if role in possible]
        Seat.objects.bulk_create(Seat(table=table, participant=person, role=r) for r in roles)
    host = session.lesson.host.id
    for stand_in in session.participants.filter(
        pk__in=kept.stand_in, table=table, seats__role=host
    ):
        stand_in.end_spell()
        stand_in.seats.filter(role=host).delete()
