"""From a join code to a device that speaks for one student."""

import secrets
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import (
    CharField,
    DateTimeField,
    Exists,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    UUIDField,
)
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from people.prepared import prepared
from people.rates import Rate
from people.refusals import Invalid, Refused
from sessions_app import attendance, codes, fanout
from sessions_app.access import lock_session, run_session
from sessions_app.actors import SYSTEM, Actor, Player
from sessions_app.log import store
from sessions_app.log.controls import SeatsChanged
from sessions_app.log.snapshot import TableRef
from sessions_app.models import LIVE, Device, Participant, Session, Stage
from sessions_app.models.session import LATE_ANSWERS

# A session that nobody ends must not go on showing names to whoever has its code.
JOINING_WINDOW = timedelta(hours=12)
# A whole school may share one address, so only wrong codes count against it.
WRONG_CODES = Rate("code", per_minute=100)
CLAIMS = Rate("claim", per_minute=600)


class Name(NamedTuple):
    id: int
    name: str
    free: bool
    table: int | None
    rival: int | None  # a device that is already waiting for it


def look_up(code: str, address: str) -> list[Name]:
    """Just one name for a personal code."""
    session_id = _open_session(code := codes.as_typed(code), address)
    return [Name(*row) for row in _names(session_id, code)]


def _open_session(code: str, address: str) -> UUID:
    WRONG_CODES.check(address)
    found: list[tuple[UUID, datetime | None]] = _sessions_with(code)
    if not found:
        WRONG_CODES.count(address)
        raise Invalid(_("No session has that code. Check it and try again."), "code")
    session_id, open_until = found[0]
    if not (open_until and timezone.now() < open_until):
        raise Refused(_("Joining is closed. Ask your facilitator to open it."), "closed", "code")
    return session_id


def claim(code: str, participant_id: int, address: str) -> tuple[Device, str]:
    """A new device and its secret key. A name that is held or absent waits for approval."""
    session_id = _open_session(codes.as_typed(code), address)
    CLAIMS.count(session_id)
    return _claim(session_id, code, participant_id, address)


@transaction.atomic
def _claim(session_id: UUID, code: str, participant_id: int, address: str) -> tuple[Device, str]:
    lock_session(session_id)  # so that nobody can take a name, or close joining, meanwhile
    name = next((name for name in look_up(code, address) if name.id == participant_id), None)
    if name is None:
        raise Invalid(_("Choose your name from the list."), "participant")
    if name.rival:  # one request per name, so that the facilitator never has to guess between two
        Device.objects.filter(pk=name.rival).update(status=Device.Status.REMOVED)
    key = secrets.token_urlsafe(32)
    status = Device.Status.ACTIVE if name.free else Device.Status.WAITING
    device = Device.objects.create(
        participant_id=name.id, key_digest=codes.digest(key), status=status
    )
    if name.table:
        store.append_control(TableRef(session_id, name.table), SYSTEM, SeatsChanged())
    if name.table and not name.rival:
        fanout.announce(session_id, name.table, answers=True)
    else:
        fanout.announce(session_id)
    return device, key


def identify(key: str) -> Player | None:
    rows = _device_with(codes.digest(key), timezone.now() - LATE_ANSWERS) if key else []
    return replace(Player(*rows[0]), key=key) if rows else None


def own_device(actor: Player, session_id: UUID) -> Device:
    """Whether it is in or waiting, for as long as its screen stays open."""
    devices = _current_devices(timezone.now() - LATE_ANSWERS).select_related("participant__table")
    return get_object_or_404(devices, pk=actor.device_id, participant__session=session_id)


@transaction.atomic
def admit(actor: Actor, session_id: UUID, device_id: int) -> None:
    """The waiting device takes over the name, and its seats, from any other."""
    session = run_session(actor, session_id, *LIVE)
    device = _device(session, device_id)
    if device.status not in (Device.Status.WAITING, Device.Status.ACTIVE):
        raise Refused(_("That request has been withdrawn."), "withdrawn")
    device.participant.devices.update(status=Device.Status.REMOVED)
    device.status = Device.Status.ACTIVE
    device.save()
    attendance.arrive(actor, session, device.participant)
    store.reseat(actor, device.participant)


@transaction.atomic
def remove_device(actor: Actor, session_id: UUID, device_id: int) -> None:
    """The facilitator turns a device away, or a student leaves."""
    own = isinstance(actor, Player) and (actor.session_id, actor.device_id) == (
        session_id,
        device_id,
    )
    session = run_session(SYSTEM if own else actor, session_id)
    device = _device(session, device_id)
    device.status = Device.Status.REMOVED
    device.save()
    store.reseat(actor, device.participant)


@transaction.atomic
def set_joining(actor: Actor, session_id: UUID, is_open: bool) -> None:
    session = run_session(actor, session_id, *LIVE)
    session.joining_until = timezone.now() + JOINING_WINDOW if is_open else None
    session.save(update_fields=["joining_until"])
    fanout.announce(session_id)


def hand_out_codes(session: Session) -> None:
    """The caller saves the session."""
    session.joining_until = timezone.now() + JOINING_WINDOW
    if not session.group.is_therapy:
        session.code = codes.new_code()
    for person in session.participants.filter(code=None, session__group__kind="therapy"):
        person.code = codes.new_code()
        person.save(update_fields=["code"])


def _device(session: Session, device_id: int) -> Device:
    return get_object_or_404(Device, participant__session=session, pk=device_id)


@prepared(CharField)
def _sessions_with(code: str) -> QuerySet[Any, Any]:
    personal = Participant.objects.filter(code=code).values("session")
    return Session.objects.filter(Q(code=code) | Q(pk__in=personal)).values_list(
        "pk", "joining_until"
    )


@prepared(UUIDField, CharField)
def _names(session_id: UUID, code: str) -> QuerySet[Any, Any]:
    devices = Device.objects.filter(participant=OuterRef("pk"))
    # After the lobby a name may come with a secret or private answers, so it stays held.
    holding = devices.filter(
        Q(status=Device.Status.ACTIVE) | ~Q(participant__session__stage=Stage.OPEN)
    ).exclude(status=Device.Status.LAPSED)
    rival = Subquery(devices.filter(status=Device.Status.WAITING).values("pk")[:1])
    listed = Participant.objects.filter(Q(code=code) | Q(session__code=code), session=session_id)
    listed = listed.annotate(free=~Exists(holding) & Q(absent=False, left_at=None))
    return listed.values_list("pk", "name", "free", "table__number", rival)


@prepared(CharField, DateTimeField)
def _device_with(digest: str, ended_after: datetime) -> QuerySet[Any, Any]:
    devices = _current_devices(ended_after).filter(key_digest=digest)
    return devices.values_list("participant__session", "participant", "pk")


def _current_devices(ended_after: datetime) -> QuerySet[Device]:
    return Device.objects.filter(
        Q(participant__session__ended_at=None) | Q(participant__session__ended_at__gte=ended_after),
        status__in=[Device.Status.ACTIVE, Device.Status.WAITING, Device.Status.AWAY],
    )
