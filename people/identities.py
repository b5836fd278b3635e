"""Which member of staff a Google or Microsoft account is. Signing in never makes an account."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from people import audit
from people.models import Action, Identity, Staff
from people.refusals import Refused

YES = (True, "true", "1")  # each provider has been seen to send a string for a Boolean


def is_vouched_for(provider: str, claims: Mapping[str, Any]) -> bool:
    """Whether the provider knows that the address is this person's today."""
    if not isinstance(email := claims.get("email"), str):
        return False
    if provider == "microsoft":  # it lets people type in any address
        return claims.get("xms_edov") in YES
    # Google checks an address elsewhere only once, and it may have changed hands since.
    is_googles_own = email.lower().endswith("@gmail.com") or bool(claims.get("hd"))
    return is_googles_own and claims.get("email_verified") in YES


@transaction.atomic
def recognise(provider: str, claims: Mapping[str, Any]) -> Staff:
    """By the provider's own id, or the first time by an address that it vouches for."""
    active = Staff.objects.filter(is_active=True)
    if known := active.filter(identities__provider=provider, identities__subject=claims["sub"]):
        return known.get()
    verified = is_vouched_for(provider, claims)
    unconnected = active.exclude(identities__provider=provider)
    staff = unconnected.filter(email=str(claims.get("email")).lower()).first() if verified else None
    if staff is None or staff.is_invited:
        message = _(
            "That account isn’t connected to anyone here. Accept your invitation, or sign in with "
            "your password and connect it in Settings."
        )
        raise Refused(message, "unknown" if verified else "unvouched")
    connect(staff, provider, claims)
    return staff


@transaction.atomic
def connect(actor: Staff, provider: str, claims: Mapping[str, Any]) -> None:
    actor.identities.filter(provider=provider).delete()
    if Identity.objects.filter(provider=provider, subject=claims["sub"]).exists():
        raise Refused(_("That account is already connected to someone else."), "taken")
    actor.identities.create(provider=provider, subject=claims["sub"])
    audit.record(actor, Action.IDENTITY)


def disconnect(actor: Staff, provider: str) -> None:
    if actor.identities.filter(provider=provider).delete()[0]:
        audit.record(actor, Action.IDENTITY)
