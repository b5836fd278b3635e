"""Ends a client's therapy and keeps their file, or takes them back on."""

from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from people import audit, groups
from people.models import Action, Group, Staff
from records.caseload import get_client
from records.models import Client
from sessions_app import archive


def sessions_to_cancel(client: Client) -> int:
    return sum(archive.to_cancel(group).count() for group in _theirs_alone(client))


@transaction.atomic
def set_discharged(actor: Staff, client_id: UUID, discharged: bool) -> Client:
    """They leave their therapy groups, and one that had only them is archived."""
    client, now = get_client(actor, client_id), timezone.now()
    if discharged == bool(client.discharged_at):
        return client
    if discharged:
        for group in _theirs_alone(client):
            archive.set_archived(actor, group.pk, True, now)
        groups.leave(client.student.memberships.filter(group__in=list(_groups(client))), now)
    elif client.discharged_at:
        left = client.student.past_memberships.filter(left_at=client.discharged_at)
        for each in left.select_related("group"):
            if each.group.archived_at == client.discharged_at:
                archive.set_archived(actor, each.group_id, False)
            groups.admit(each.group, [client.student])
    client.discharged_at = now if discharged else None
    client.save(update_fields=["discharged_at"])
    action = Action.DISCHARGE if discharged else Action.READMIT
    audit.record(actor, action, client.pk, [client.student_id], sealed=True)
    return client


def _groups(client: Client) -> QuerySet[Group]:
    return client.student.groups.filter(facilitator=client.therapist_id, kind=Group.Kind.THERAPY)


def _theirs_alone(client: Client) -> list[Group]:
    return [group for group in _groups(client) if group.students.count() == 1]
