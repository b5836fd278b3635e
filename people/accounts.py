"""The first account, signing in, and the organisation's own details."""

import zoneinfo

from django.contrib.auth import authenticate, password_validation
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from people.models import Organisation, Staff
from people.rates import Rate
from people.refusals import Invalid
from people.text import clean_name, clean_text

WRONG_PASSWORDS = Rate("password", per_minute=10)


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
    check_setup_key(key)
    staff = Staff(name=clean_name(name, 100), email=email.lower())
    try:
        password_validation.validate_password(password, staff)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), "password") from error
    staff.set_password(password)
    staff.organisation = Organisation.objects.create(
        name=clean_name(organisation, 100, "organisation"), time_zone=_known_zone(time_zone)
    )
    staff.save()
    return staff


def check_password(email: str, password: str) -> Staff:
    who = salted_hmac("password rate", email.lower()).hexdigest()
    WRONG_PASSWORDS.check(who)
    staff = authenticate(username=email, password=password)
    if not isinstance(staff, Staff):
        WRONG_PASSWORDS.count(who)
        raise Invalid(_("That email and password don’t match. Check both and try again."))
    return staff


def update_organisation(
    actor: Staff,
    *,
    name: str,
    time_zone: str,
    help_contact: str = "",
    original_edition: bool = False,
) -> Organisation:
    organisation = actor.organisation
    organisation.name = clean_name(name, 100)
    organisation.time_zone = _known_zone(time_zone)
    organisation.help_contact = clean_text(help_contact, 200, "help_contact")
    organisation.original_edition = original_edition
    organisation.save()
    return organisation


def _known_zone(name: str) -> str:
    if name not in zoneinfo.available_timezones():
        raise Invalid(_("Choose a time zone such as Europe/London."), "time_zone")
    return name
