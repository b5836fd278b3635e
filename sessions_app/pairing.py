"""A second device that can run one session, and open nothing else."""

import secrets
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from people.rates import Rate
from people.refusals import Invalid
from sessions_app import codes, fanout
from sessions_app.access import check_staff, get_session, run_session
from sessions_app.actors import SYSTEM, Actor, Paired
from sessions_app.joining import JOINING_WINDOW
from sessions_app.log import store
from sessions_app.log.controls import SeatsChanged
from sessions_app.models import LIVE, Pairing

CODE_LENGTH = 8
CODE_LASTS = timedelta(minutes=10)
WRONG_CODES = Rate("pairing", per_minute=20)


@transaction.atomic
def offer(actor: Actor, session_id: UUID) -> Pairing:
    """A one-time code, in place of any that has not been used."""
    session = run_session(actor, session_id, *LIVE)
    check_staff(actor)
    session.pairings.filter(key_digest=None).delete()
    fanout.announce(session_id)
    return session.pairings.create(code=get_random_string(CODE_LENGTH, codes.ALPHABET))


@transaction.atomic
def pair(code: str, address: str) -> str:
    """The new device's secret key."""
    WRONG_CODES.check(address)
    offers = Pairing.objects.filter(created_at__gt=timezone.now() - CODE_LASTS)
    pairing = offers.select_for_update().filter(code=codes.as_typed(code)).first()
    if pairing is None:
        WRONG_CODES.count(address)
        raise Invalid(_("That code is wrong, used or over ten minutes old."), "code")
    key = secrets.token_urlsafe(32)
    pairing.code, pairing.key_digest = None, codes.digest(key)
    pairing.save()
    store.append_to_all(get_session(SYSTEM, pairing.session_id, lock=True), SYSTEM, SeatsChanged())
    return key


def identify(key: str) -> Paired | None:
    pairings = Pairing.objects.filter(
        key_digest=codes.digest(key), created_at__gt=timezone.now() - JOINING_WINDOW
    )
    row = pairings.values_list("session", "session__facilitator", "pk").first()
    return Paired(*row) if row else None


@transaction.atomic
def revoke(actor: Actor, session_id: UUID, pairing_id: int) -> None:
    session = run_session(actor, session_id)
    check_staff(actor)
    get_object_or_404(session.pairings, pk=pairing_id).delete()
    store.append_to_all(session, actor, SeatsChanged())
