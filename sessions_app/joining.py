"""From a join code to a device that speaks for one student."""

import secrets
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from people.rates import Rate
from people.refusals import Invalid, Refused
from sessions_app import attendance, codes, fanout
from sessions_app.access import get_session, run_session
from sessions_app.actors import SYSTEM, Actor, Player
from sessions_app.log import store
from sessions_app.models import LIVE, Device, Participant, Session, Stage

# A session that nobody ends must not go on showing names to whoever has its code.
JOINING_WINDOW = timedelta(hours=12)
# Long enough for an answer that was typed offline to arrive after the session has ended.
LATE_ANSWERS = timedelta(minutes=15)
# A whole school may share one address, so only wrong codes count against it.
WRONG_CODES = Rate("code", per_minute=100)
CLAIMS = Rate("claim", per_minute=600)


class Name(NamedTuple):
    id: int
    name: str
    free: bool


class Invitation(NamedTuple):
    session: Session
    names: list[Name]  # just one for a personal code


def look_up(code: str, address: str) -> Invitation:
    WRONG_CODES.check(address)
    code = codes.as_typed(code)
    # After the lobby a name may come with a secret or private answers, so it stays held.
    holding = Device.objects.filter(
        Q(status=Device.Status.ACTIVE) | ~Q(participant__session__stage=Stage.OPEN),
        participant=OuterRef("pk"),
    ).exclude(status=Device.Status.LAPSED)
    sessions = Session.objects.filter(code=code)
    listed = list(
        Participant.objects.filter(Q(code=code) | Q(session__in=sessions))
        .annotate(held=Exists(holding) | Q(absent=True) | Q(left_at__isnull=False))
        .values_list("session", "pk", "name", "held")
    )
    if not listed:
        WRONG_CODES.count(address)
        raise Invalid(_("No session has that code. Check it and try again."), "code")
    session = get_session(SYSTEM, listed[0][0])
    if not session.joining_open:
        raise Refused(_("Joining is closed. Ask your facilitator to open it."), "closed", "code")
    names = [Name(pk, name, not held) for _session, pk, name, held in listed]
    return Invitation(session, names)


@transaction.atomic
def claim(code: str, participant_id: int, address: str) -> tuple[Device, str]:
    """A new device and its secret key. A name that is held or absent waits for approval."""
    get_session(SYSTEM, look_up(code, address).session.pk, lock=True)
    session, names = look_up(code, address)  # again, now that nobody else can take a name
    CLAIMS.count(session.pk)
    name = next((name for name in names if name.id == participant_id), None)
    if name is None:
        raise Invalid(_("Choose your name from the list."), "participant")
    key = secrets.token_urlsafe(32)
    status = Device.Status.ACTIVE if name.free else Device.Status.WAITING
    # One request per name, so that the facilitator never has to guess between two.
    rivals = Device.objects.filter(participant=name.id, status=Device.Status.WAITING)
    rivals.update(status=Device.Status.REMOVED)
    device = Device.objects.create(
        participant_id=name.id, key_digest=codes.digest(key), status=status
    )
    store.reseat(SYSTEM, device.participant)
    return device, key


def identify(key: str) -> Player | None:
    row = (
        Device.objects.filter(key_digest=codes.digest(key))
        .filter(status__in=[Device.Status.ACTIVE, Device.Status.WAITING])
        .exclude(participant__session__ended_at__lt=timezone.now() - LATE_ANSWERS)
        .values_list("participant__session", "participant", "pk")
        .first()
    )
    return Player(*row) if row else None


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
