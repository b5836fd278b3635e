"""Changing the email address that someone signs in with.

Whoever holds that address can reset the password, or be recognised by single sign-on. So only an
account's owner changes it, with their password, and an admin can only ask them to.
"""

from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from people import accounts, audit, notices, passwords, staffing
from people.models import Action, Mail, Notice, Staff
from people.passwords import Handover
from people.rates import Rate
from people.refusals import Invalid, Refused
from people.services import outbox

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
        _ask(actor, actor, email)
        return actor
    old, actor.email, actor.new_email = actor.email, email, ""
    with transaction.atomic():
        _save(actor, actor, Action.ADDRESS)
        outbox.queue(actor, Mail.Kind.OLD_ADDRESS, email, old)
    return actor


def confirmation_of(actor: Staff) -> Mail | None:
    """The mail for the change that is waiting."""
    return actor.mails.filter(kind=Mail.Kind.NEW_ADDRESS, address=actor.new_email).first()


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
    with transaction.atomic():
        mail = _ask(actor, staff, email)
        notices.tell(staff, actor, Notice.Kind.ADDRESS, f"{_('To %s.') % email} {reason}")
    return Handover(staff, None, mail)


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


@transaction.atomic
def _ask(actor: Staff, staff: Staff, email: str) -> Mail | None:
    staff.new_email = email
    _save(actor, staff, Action.ADDRESS_ASK)
    return outbox.queue(staff, Mail.Kind.NEW_ADDRESS, _standing(staff), email)


def _standing(staff: Staff) -> str:
    """Whatever would end the key also stops its mail, if that is still waiting."""
    return salted_hmac("standing", _keys._make_hash_value(staff, 0)).hexdigest()


@outbox.writes(Mail.Kind.NEW_ADDRESS)
def _write_key(mail: Mail) -> outbox.Letter | None:
    if mail.about != _standing(mail.staff):
        return None
    link = f"{settings.HOME_URL}/settings/address/?key={_keys.make_token(mail.staff)}"
    body = _(
        "To use this address for Aside, open the link and give your password. If you are asked to "
        "sign in first, use your old address.\n\n%s\n\nThe link works once, for three days."
    )
    return outbox.Letter(mail.address, _("Confirm your new address for Aside"), body % link)


@outbox.writes(Mail.Kind.OLD_ADDRESS)
def _write_warning(mail: Mail) -> outbox.Letter:
    body = _("Your address was changed to %s. If you didn’t do this, tell your admin at once.")
    return outbox.Letter(mail.address, _("Your address for Aside has changed"), body % mail.about)


@transaction.atomic
def _save(actor: Staff, staff: Staff, action: Action) -> None:
    fields = ["new_email"]  # never `email` by the way, since its owner may have just changed it
    if action == Action.ADDRESS:
        passwords.outdate_links(staff)
        fields += ["email", "link_salt"]
    staff.save(update_fields=fields)
    audit.record(actor, action, staff.pk)
