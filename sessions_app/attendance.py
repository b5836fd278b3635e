"""Who is on a session's list, and who is here."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Prefetch
from django.shortcuts import get_object_or_404

from people.groups import enrol
from people.models import Student
from people.names import screen_names
from sessions_app import codes, fanout
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.log import store
from sessions_app.log.controls import SeatsChanged
from sessions_app.models import Device, Participant, Session, Stage

LIVE = (Stage.OPEN, Stage.PLAY, Stage.DEBRIEF)


def roll_call(actor: Actor, session_id: UUID) -> list[Participant]:
    """Everyone on the list, with their seats and the devices that have not been removed."""
    session = run_session(actor, session_id, lock=False)
    devices = Prefetch("devices", Device.objects.exclude(status=Device.Status.REMOVED))
    return list(session.participants.prefetch_related("seats", devices))


def enlist(session: Session, students: Sequence[Student]) -> None:
    taken = list(session.participants.values_list("name", flat=True))
    for student, name in zip(students, screen_names(students, taken), strict=True):
        code = codes.new_code() if session.group.is_therapy else None
        session.participants.create(student=student, name=name, code=code)


@transaction.atomic
def add_latecomers(actor: Actor, session_id: UUID, *, names: str) -> None:
    """Adds students who were not on the list, to the group as well as to this session."""
    session = run_session(actor, session_id, *LIVE)
    enlist(session, enrol(session.group, names))
    fanout.announce(session_id)


@transaction.atomic
def mark_absent(actor: Actor, session_id: UUID, participant_id: int, absent: bool) -> None:
    session = run_session(actor, session_id, *LIVE)
    participant = get_object_or_404(session.participants, pk=participant_id)
    participant.absent = absent
    participant.save(update_fields=["absent"])
    if absent:
        participant.seats.all().delete()
        participant.devices.update(status=Device.Status.REMOVED)
    store.append_to_all(session, actor, SeatsChanged())
