"""The first account, and signing in."""

from celery import shared_task
from django.contrib.auth import authenticate
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from people import audit, organisations, passwords, second_factor
from people.models import Action, Role, Staff
from people.rates import Rate
from people.refusals import Invalid
from people.text import clean_name

WRONG_PASSWORDS = Rate("password", per_minute=10)
SECOND_FACTOR_OWED = gettext_lazy("Your organisation needs a second factor. Sign in to set one up.")


def setup_key() -> str | None:
    """The secret in the one-time link, or None once an account exists."""
    if Staff.objects.exists():
        return None
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


def check_setup_key(key: str) -> None:
    expected = setup_key()
    if expected is None or not constant_time_compare(key, expected):
        raise Http404


@transaction.atomic
def create_first_account(
    key: str, *, name: str, email: str, password: str, organisation: str, time_zone: str
) -> Staff:
    """It holds every role, so someone who works alone never has to think about them."""
    check_setup_key(key)
    staff = Staff(name=clean_name(name, 100), email=email.lower(), roles=Role.values)
    staff.organisation = organisations.create_organisation(organisation, time_zone)
    passwords.choose(staff, password)
    return staff


def check_password(email: str, password: str) -> Staff:
    who = salted_hmac("password rate", email.lower()).hexdigest()
    WRONG_PASSWORDS.check(who)
    staff = authenticate(username=email, password=password)
    if not isinstance(staff, Staff):
        WRONG_PASSWORDS.count(who)
        known = Staff.objects.filter(email=email.lower()).first()
        if known and not known.is_invited:
            audit.record(known, Action.SIGN_IN_FAILED)
        raise Invalid(_("That email and password don’t match. Check both and try again."))
    return staff


def check_credentials(email: str, password: str, code: str = "") -> Staff:
    """Both factors at once, for a program."""
    staff = check_password(email, password)
    if staff.owes_second_factor:
        raise PermissionDenied(SECOND_FACTOR_OWED)
    if staff.totp_secret:
        second_factor.check_code(staff, code)
    return staff


def confirm_password(actor: Staff, password: str, field: str = "password") -> Staff:
    try:
        return check_password(actor.email, password)
    except Invalid:
        raise Invalid(_("That isn’t your password. Try again."), field) from None


def change_password(actor: Staff, *, old: str, password: str) -> Staff:
    confirm_password(actor, old, "old")
    return passwords.choose(actor, password)


def rename(actor: Staff, *, name: str) -> Staff:
    actor.name = clean_name(name, 100)
    actor.save(update_fields=["name"])
    return actor


@shared_task
def discard_old_sign_ins() -> None:
    """One may still hold a new token or spare codes."""
    SessionStore.clear_expired()
