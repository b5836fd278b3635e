"""Codes from an authenticator app, and spare ones for when the phone is lost."""

import hashlib
import re

import pyotp
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare, get_random_string
from django.utils.translation import gettext as _

from people import audit
from people.models import Action, Staff
from people.rates import Rate
from people.refusals import Invalid, Refused

SPARES, SPARE_LENGTH, SPARE_LETTERS = 8, 12, "cdfhjkmnprtwx3479"
WRONG_CODES = Rate("second-factor", per_minute=5)

new_secret = pyotp.random_base32


def address_for(staff: Staff, secret: str) -> str:
    """What the app reads from the QR."""
    return pyotp.TOTP(secret).provisioning_uri(staff.email, issuer_name="Aside")


@transaction.atomic
def enrol(staff: Staff, secret: str, *, code: str) -> list[str]:
    """Gives the spare codes, of which only digests are kept."""
    if staff.totp_secret:
        raise Refused(_("You already have a second factor."), "enrolled")
    if not (step := _step_of(secret, _as_typed(code))):
        raise _wrong()
    spares = [get_random_string(SPARE_LENGTH, SPARE_LETTERS) for _spare in range(SPARES)]
    _store(staff, secret, step, [*map(_digest, spares)])
    audit.record(staff, Action.FACTOR_ON)
    return spares


def unspent(staff: Staff, spares: list[str]) -> list[str]:
    return [spare for spare in spares if _digest(spare) in staff.spare_codes]


def check_code(staff: Staff, code: str) -> Staff:
    """Each code works once."""
    WRONG_CODES.check(staff.pk)
    if not _spend(staff.pk, _as_typed(code)):
        WRONG_CODES.count(staff.pk)
        audit.record(staff, Action.SIGN_IN_FAILED)
        raise _wrong()
    return staff


def switch_off(actor: Staff, *, code: str) -> Staff:
    """Where one is required, they are then asked to set up another: the way to change phones."""
    remove(check_code(actor, code))
    audit.record(actor, Action.FACTOR_OFF, actor.pk)
    return actor


def remove(staff: Staff) -> None:
    _store(staff, "", 0, [])


@transaction.atomic
def _spend(staff_id: int, code: str) -> bool:
    staff = Staff.objects.select_for_update().get(pk=staff_id)
    step = _step_of(staff.totp_secret, code) if staff.totp_secret else 0
    left = [spare for spare in staff.spare_codes if spare != _digest(code)]
    if step <= staff.totp_step and left == staff.spare_codes:
        return False
    _store(staff, staff.totp_secret, max(step, staff.totp_step), left)
    return True


def _store(staff: Staff, secret: str, step: int, spares: list[str]) -> None:
    staff.totp_secret, staff.totp_step, staff.spare_codes = secret, step, spares
    staff.save(update_fields=["totp_secret", "totp_step", "spare_codes"])


def _step_of(secret: str, code: str) -> int:
    """The half-minute that the code is for, allowing one either way, or else 0."""
    app = pyotp.TOTP(secret)
    now = app.timecode(timezone.now())
    nearby = (now - 1, now, now + 1)
    return next((at for at in nearby if constant_time_compare(app.generate_otp(at), code)), 0)


def _as_typed(code: str) -> str:
    return re.sub(r"[^a-z0-9]", "", code.lower())


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()


def _wrong() -> Invalid:
    return Invalid(_("That code is wrong, or has been used. Try the next one."), "code")
