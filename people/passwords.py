"""Choosing a password, and the one-time links that invitations and recovery share."""

from functools import partial
from typing import Any, NamedTuple

from celery import shared_task
from django.conf import settings
from django.contrib.auth import password_validation
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.crypto import get_random_string, salted_hmac
from django.utils.translation import gettext as _

from people import audit, tokens
from people.models import Action, Mail, Staff
from people.rates import Rate
from people.refusals import Invalid, Refused
from people.services import outbox
from people.text import as_number

REMINDERS = Rate("forgotten", per_minute=2)


class _Links(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}:{user.epoch}{user.link_salt}"


_links = _Links()


class Handover(NamedTuple):
    """How a link reaches its owner: `link` is for whoever asked to pass on."""

    staff: Staff
    link: str | None
    mail: Mail | None

    @property
    def mailed(self) -> bool:
        return self.mail is not None


@transaction.atomic
def choose(staff: Staff, password: str) -> Staff:
    """It ends every other sign-in, token and link."""
    try:
        password_validation.validate_password(password, staff)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), "password") from error
    staff.set_password(password)
    staff.save()
    tokens.tokens_of(staff).delete()
    audit.record(staff, Action.PASSWORD)
    return staff


def link_for(staff: Staff) -> str:
    return f"{settings.HOME_URL}/password/{staff.pk}-{_links.make_token(staff)}/"


def outdate_links(staff: Staff) -> None:
    """Once `link_salt` is saved, only the links that are made from here on work."""
    staff.link_salt = get_random_string(16)


def still_works(staff: Staff, link: str) -> bool:
    return _links.check_token(staff, link.split("/")[-2].partition("-")[2])


def owner_of(key: str) -> Staff:
    number, _dash, token = key.partition("-")
    staff = Staff.objects.filter(pk=as_number(number) or 0, is_active=True).first()
    if staff is None or not _links.check_token(staff, token):
        raise Refused(_("That link has been used, or is too old. Ask for another."), "spent")
    return staff


def use_link(key: str, *, password: str) -> Staff:
    return choose(owner_of(key), password)


def mail_link(staff: Staff, kind: Mail.Kind) -> Mail | None:
    return outbox.queue(staff, kind, _standing(staff))


def _standing(staff: Staff) -> str:
    """Changes whenever their links end, so whatever would end a link also stops a waiting mail."""
    return salted_hmac("standing", _links._make_hash_value(staff, 0)).hexdigest()


@outbox.writes(Mail.Kind.INVITATION, Mail.Kind.RESET, Mail.Kind.FORGOTTEN)
def _write_link(mail: Mail) -> outbox.Letter | None:
    staff = mail.staff
    if mail.about != _standing(staff):
        return None
    facts = {"organisation": staff.organisation, "link": link_for(staff)}
    if staff.is_invited:
        subject = _("You’re invited to Aside")
        body = _("%(organisation)s has made you an account. Choose your password here:\n\n%(link)s")
    else:
        subject = _("Choose a new password for Aside")
        body = _("If you didn’t ask for this, ignore it. Otherwise, go to:\n\n%(link)s")
    lasts = _("The link works once, for three days.")
    made = partial(audit.record, staff.organisation, Action.RECOVERY, staff.pk)
    when_sent = None if mail.kind == Mail.Kind.INVITATION else made
    return outbox.Letter(staff.email, subject, f"{body % facts}\n\n{lasts}", when_sent)


def forgot(email: str) -> str:
    """The answer is the same, and as quick, whether or not there is such an account.

    Anyone can ask, so it ends no earlier link.
    """
    REMINDERS.count(salted_hmac("forgotten", email.lower()).hexdigest())
    Staff.objects.filter(email=email.lower(), is_active=True).update(wants_link=True)
    return _(
        "If that address has an account, Aside will email it a link. If none comes within ten "
        "minutes, ask your admin."
    )


@shared_task
def mail_forgotten() -> None:
    waiting = Staff.objects.filter(wants_link=True)
    for staff in list(waiting):
        with transaction.atomic():
            if waiting.filter(pk=staff.pk).update(wants_link=False):
                mail_link(staff, Mail.Kind.FORGOTTEN)
