"""The one person who may take backups away. A backup holds notes that no admin may read."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils.translation import gettext as _

from backups import removals, state
from people import accounts, audit, notices
from people.models import Action, AuditEntry, Notice, Organisation, Role, Staff
from people.refusals import Refused


def keeper() -> Staff | None:
    """Whoever the operator has named, or else the first account of the only organisation.

    It never passes to another admin by itself, or deactivating the keeper would be a way in.
    """
    if named := state.read().keeper:
        found = holder_of(named)
    else:
        found = Staff.objects.order_by("pk").first() if Organisation.objects.count() == 1 else None
    return found if found and found.is_active and found.holds(Role.ADMIN) else None


def holder_of(marks: set[str]) -> Staff | None:
    numbers = [pk for pk, theirs in removals.marks().items() if theirs & marks]
    return Staff.objects.filter(pk__in=numbers).first()


def marks_of(staff: Staff) -> set[str]:
    return removals.marks(pk=staff.pk)[staff.pk]


def require(actor: Staff) -> None:
    actor.require(Role.ADMIN)
    if actor != keeper():
        raise PermissionDenied(
            _("A backup holds everyone’s notes, so only the keeper of the backups can do that.")
        )


def confirm(actor: Staff, password: str) -> None:
    require(actor)
    accounts.confirm_password(actor, password)


def tell_everyone(actor: Staff, action: Action, kind: Notice.Kind) -> None:
    """Another organisation gets the entry but no notice, which would name a stranger."""
    audit.record(actor, action)
    for organisation in Organisation.objects.exclude(pk=actor.organisation_id):
        audit.record(organisation, action)
    for staff in actor.organisation.staff.filter(is_active=True):
        notices.tell(staff, actor, kind, "")


def appoint(staff: Staff) -> None:
    """For the operator."""
    if not staff.holds(Role.ADMIN):
        raise Refused(_("%s isn’t an admin. Give them that role first.") % staff, "role")
    for organisation in Organisation.objects.all():
        theirs = organisation == staff.organisation
        audit.record(organisation, Action.KEEPER, staff.pk if theirs else None)
    with state.changed() as stored:
        stored.keeper = marks_of(staff)


@receiver(post_save, sender=AuditEntry)
def _follow_the_trail(instance: AuditEntry, **_: Any) -> None:
    """An admin who is given the keeper's password link mustn't get other organisations with it."""
    by_admin = instance.staff_id and instance.action in (Action.RECOVERY, Action.INVITE)
    if by_admin and state.read().keeper and Organisation.objects.count() > 1:
        with state.changed() as stored:
            if stored.keeper & removals.marks(pk=instance.subject)[int(instance.subject)]:
                stored.keeper = set()
