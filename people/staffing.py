"""What an admin does about staff: inviting them, their roles, and getting them back in."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people import audit, notices, passwords, second_factor, tokens
from people.models import Action, Group, Mail, Notice, Organisation, Role, Staff
from people.models.group import ROLE_FOR
from people.passwords import Handover
from people.rates import Rate
from people.refusals import Invalid, Refused
from people.text import clean_name

LINKS = Rate("link", per_minute=60)


def staff_of(actor: Staff) -> QuerySet[Staff]:
    actor.require(Role.ADMIN)
    return actor.organisation.staff.all()


def get_staff(actor: Staff, staff_id: int) -> Staff:
    return get_object_or_404(staff_of(actor), pk=staff_id)


def invite(actor: Staff, *, name: str, email: str, roles: Collection[str]) -> Handover:
    actor.require(Role.ADMIN)
    LINKS.count(actor.pk)
    with transaction.atomic():
        staff = add_staff(actor.organisation, name, email, roles)
        audit.record(actor, Action.INVITE, staff.pk)
        mail = passwords.mail_link(staff, Mail.Kind.INVITATION)
    return Handover(staff, passwords.link_for(staff), mail)


def add_staff(organisation: Organisation, name: str, email: str, roles: Collection[str]) -> Staff:
    staff = Staff(name=clean_name(name, 100), roles=_checked(roles), email=unused_address(email))
    staff.organisation = organisation
    staff.set_unusable_password()
    staff.save()
    return staff


@transaction.atomic
def set_roles(actor: Staff, staff_id: int, *, roles: Collection[str]) -> Staff:
    staff = get_staff(actor, staff_id)
    staff.roles = _checked(roles)
    for kind, role in ROLE_FOR.items():
        if not staff.holds(role) and Group.objects.visible_to(staff).filter(kind=kind).exists():
            message = _("%(name)s still has groups as a %(role)s. Transfer those first.")
            raise Invalid(message % {"name": staff, "role": role.label.lower()}, "roles")
    _save(actor, staff, Action.ROLES)
    return staff


@transaction.atomic
def set_active(actor: Staff, staff_id: int, active: bool) -> Staff:
    """Their records stay, for a transfer. Their sign-ins, tokens and links never come back."""
    staff = get_staff(actor, staff_id)
    if staff == actor:
        raise Refused(_("Ask another admin to deactivate you."), "yourself")
    if staff.is_active != active:
        staff.is_active, staff.feed_key = active, None
        staff.epoch += 1
        tokens.tokens_of(staff).delete()
        _save(actor, staff, Action.REACTIVATE if active else Action.DEACTIVATE)
    return staff


@transaction.atomic
def withdraw_invitation(actor: Staff, staff_id: int) -> None:
    staff = get_staff(actor, staff_id)
    if not staff.is_invited:
        raise Refused(_("They have accepted, so deactivate them instead."), "accepted")
    audit.record(actor, Action.UNINVITE, staff.pk)
    staff.delete()


def new_link(actor: Staff, staff_id: int, *, reason: str = "") -> Handover:
    """It ends every earlier one.

    A link opens its owner's records, so where there is mail the admin never sees it.
    """
    staff = get_staff(actor, staff_id)
    if not staff.is_active:
        raise Refused(_("Reactivate them first."), "inactive")
    LINKS.count(actor.pk)
    reason = "" if staff.is_invited else notices.stated(reason)
    passwords.outdate_links(staff)
    with transaction.atomic():
        staff.save(update_fields=["link_salt"])
        if staff.is_invited:
            audit.record(actor, Action.INVITE, staff.pk)
            mail = passwords.mail_link(staff, Mail.Kind.INVITATION)
            return Handover(staff, passwords.link_for(staff), mail)
        if mail := passwords.mail_link(staff, Mail.Kind.RESET):  # no link exists until it is sent
            notices.tell(staff, actor, Notice.Kind.RECOVERY_ASK, reason)
            audit.record(actor, Action.RECOVERY_ASK, staff.pk)
            return Handover(staff, None, mail)
        notices.tell(staff, actor, Notice.Kind.RECOVERY, reason)
        audit.record(actor, Action.RECOVERY, staff.pk)
        return Handover(staff, passwords.link_for(staff), None)


@transaction.atomic
def remove_second_factor(actor: Staff, staff_id: int, *, reason: str) -> Staff:
    staff = get_staff(actor, staff_id)
    if staff == actor:
        raise Refused(_("Change your own second factor in Settings."), "yourself")
    reason = notices.stated(reason)
    if staff.totp_secret:
        notices.tell(staff, actor, Notice.Kind.SECOND_FACTOR, reason)
        second_factor.remove(staff)
        audit.record(actor, Action.FACTOR_OFF, staff.pk)
    return staff


def unused_address(email: str) -> str:
    if Staff.objects.filter(email=email.lower()).exists():
        raise Invalid(_("That address already has an account on this server."), "email")
    return email.lower()


def _save(actor: Staff, staff: Staff, action: Action) -> None:
    # Locked, so that two admins cannot each remove the other.
    others = actor.organisation.staff.select_for_update().order_by("pk")
    everyone = [staff if other == staff else other for other in others]
    if not any(s.holds(Role.ADMIN) and s.is_active and not s.is_invited for s in everyone):
        raise Invalid(_("Someone has to stay an admin."), "roles")
    staff.save(update_fields=["roles", "is_active", "feed_key", "epoch"])
    audit.record(actor, action, staff.pk)


def _checked(roles: Collection[str]) -> list[str]:
    if not roles or set(roles) - set(Role.values):
        raise Invalid(_("Choose at least one of the listed roles."), "roles")
    return [role for role in Role.values if role in roles]
