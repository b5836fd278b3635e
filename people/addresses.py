"""Changing the email address that someone signs in with.

Whoever holds that address can reset the password, or be recognised by single sign-on. So only an
account's owner changes it, with their password, and an admin can only ask them to.
"""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.mail import send_mail
from django.db import transaction
from django.utils.translation import gettext as _

from people import accounts, audit, notices, passwords, staffing
from people.models import Action, Notice, Staff
from people.passwords import Handover
from people.rates import Rate
from people.refusals import Invalid, Refused

CHANGES = Rate("address", per_minute=5)


class _Keys(PasswordResetTokenGenerator):
    """Shows that they can read mail at the new address. It outlasts the sign-in that it needs."""

    key_salt = "people.addresses"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{user.pk}:{user.password}:{user.epoch}:{user.email}:{user.new_email}:{timestamp}"


_keys = _Keys()


def change_own(actor: Staff, *, email: str, password: str, key: str = "") -> Staff:
    """With a mail server, it takes two calls: the second has the key that the first one mailed."""
    accounts.confirm_password(actor, password)
    CHANGES.count(actor.pk)
    email = _new_for(actor, email)
    if key and not (email == actor.new_email and key_works(actor, key)):
        raise Refused(_("That link is for another address, or too old. Ask for another."), "spent")
    if settings.MAIL_IS_SET_UP and not key:
        _mail_key(actor, email)
        _save(actor, actor, Action.ADDRESS_ASK)
        return actor
    old, actor.email, actor.new_email = actor.email, email, ""
    _save(actor, actor, Action.ADDRESS)
    if settings.MAIL_IS_SET_UP:
        body = _("You now sign in as %s. If you didn’t do this, tell your admin at once.") % email
        with suppress(OSError):  # the old address may well be closed
            send_mail(_("Your address for Aside has changed"), body, None, [old])
    return actor


def key_works(actor: Staff, key: str) -> bool:
    return _keys.check_token(actor, key)


def change_for(actor: Staff, staff_id: int, *, email: str, reason: str = "") -> Handover:
    """An invitation opens no records, so it simply goes to the new address instead."""
    staff = staffing.get_staff(actor, staff_id)
    if staff == actor:
        raise Refused(_("Change your own address in Settings."), "yourself")
    if not staff.is_active:
        raise Refused(_("Reactivate them first."), "inactive")
    staffing.LINKS.count(actor.pk)
    email = _new_for(staff, email)
    if staff.is_invited:
        staff.email = email
        _save(actor, staff, Action.ADDRESS)
        return staffing.new_link(actor, staff_id)
    reason = notices.stated(reason)
    if settings.MAIL_IS_SET_UP:
        _mail_key(staff, email)
    staff.new_email = email
    with transaction.atomic():
        _save(actor, staff, Action.ADDRESS_ASK)
        notices.tell(staff, actor, Notice.Kind.ADDRESS, f"{_('To %s.') % email} {reason}")
    return Handover(staff, None, settings.MAIL_IS_SET_UP)


def cancel(actor: Staff, staff_id: int) -> None:
    """Their own waiting change or, for an admin, anyone's."""
    staff = actor if staff_id == actor.pk else staffing.get_staff(actor, staff_id)
    if staff.new_email:
        staff.new_email = ""
        _save(actor, staff, Action.ADDRESS_CANCEL)


def _new_for(staff: Staff, email: str) -> str:
    if email.lower() == staff.email:
        raise Invalid(_("That is the address already."), "email")
    return staffing.unused_address(email)


def _mail_key(staff: Staff, email: str) -> None:
    staff.new_email, waiting = email, staff.new_email
    link = f"{settings.HOME_URL}/settings/address/?key={_keys.make_token(staff)}"
    body = _(
        "To use this address for Aside, open the link and give your password. If you are asked to "
        "sign in first, use your old address.\n\n%s\n\nThe link works once, for three days."
    )
    try:
        send_mail(_("Confirm your new address for Aside"), body % link, None, [email])
    except OSError:
        staff.new_email = waiting
        raise staffing.mail_refused() from None


@transaction.atomic
def _save(actor: Staff, staff: Staff, action: Action) -> None:
    fields = ["new_email"]  # never `email` by the way, since its owner may have just changed it
    if action == Action.ADDRESS:
        passwords.outdate_links(staff)
        fields += ["email", "link_salt"]
    staff.save(update_fields=fields)
    audit.record(actor, action, staff.pk)
