"""Puts a group that no longer meets out of the way, with all its records, and brings it back."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from people import audit
from people.groups import get_group
from people.models import Action, Group, Staff
from people.refusals import Refused
from sessions_app import scheduling, timekeeping
from sessions_app.models import UNDER_WAY, Session, Stage


def to_cancel(group: Group) -> QuerySet[Session]:
    return group.sessions.filter(stage__in=[Stage.SCHEDULED, Stage.OPEN])


@transaction.atomic
def set_archived(
    actor: Staff, group_id: UUID, archived: bool, when: datetime | None = None
) -> Group:
    """Archiving cancels its sessions that have not been played, for good."""
    group = get_group(actor, group_id)
    if archived == bool(group.archived_at):
        return group
    if archived:
        timekeeping.check_all(group.sessions.all())
        if group.sessions.filter(stage__in=UNDER_WAY).exists():
            raise Refused(_("“%s” is in a session. End that first.") % group, "live")
        for session in to_cancel(group):
            scheduling.cancel(actor, session.pk)
    group.archived_at = (when or timezone.now()) if archived else None
    group.save(update_fields=["archived_at"])
    action = Action.GROUP_ARCHIVE if archived else Action.GROUP_RESTORE
    students = group.students.values_list("pk", flat=True)
    audit.record(actor, action, group.pk, students, sealed=group.is_therapy)
    return group
