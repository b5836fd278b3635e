"""A therapist's clients: everyone who is, or has been, in one of their therapy groups."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people import audit, groups, namesakes
from people.models import Action, Group, Role, Staff, Student
from people.refusals import Invalid
from people.rosters.typed import read_names
from people.text import clean_text
from records.models import Client
from sessions_app.models import Session
from sessions_app.planning import mentioned_in

NEEDS_LIMIT = 1_000


class Reminder(NamedTuple):
    client: Client
    mentioned: list[str]  # their topics to avoid that the scenario touches


def caseload(actor: Staff) -> QuerySet[Client]:
    therapy = Group.objects.visible_to(actor).filter(kind=Group.Kind.THERAPY)
    take_on(actor, Student.objects.filter(groups__in=therapy).exclude(clients__therapist=actor))
    clients = Client.objects.visible_to(actor)
    back = clients.filter(discharged_at__isnull=False, student__groups__in=therapy)
    if back.exists():  # being put in a therapy group again takes them back on
        back.update(discharged_at=None)
    return clients


def take_on(therapist: Staff, students: Iterable[Student]) -> None:
    new = (Client(therapist=therapist, student=student) for student in students)
    Client.objects.bulk_create(new, ignore_conflicts=True)


def get_client(actor: Staff, client_id: UUID, action: Action = Action.CLIENT_READ) -> Client:
    """`action` is what it is wanted for, which goes in the audit trail."""
    client = get_object_or_404(Client.objects.visible_to(actor), pk=client_id)
    record(actor, action, client)
    return client


def read_caseload(actor: Staff) -> QuerySet[Client]:
    clients = caseload(actor)
    if students := list(clients.values_list("student", flat=True)):
        audit.record_visit(actor, Action.CLIENT_READ, None, students, sealed=True)
    return clients


def record(actor: Staff, action: Action, client: Client, subject: UUID | None = None) -> None:
    audit.record_visit(actor, action, subject or client.pk, [client.student_id], sealed=True)


@transaction.atomic
def update_client(
    actor: Staff, client_id: UUID, *, consent: str, access_needs: str = "", avoid: str = ""
) -> Client:
    client = get_client(actor, client_id, Action.CLIENT_CHANGE)
    if consent not in Client.Consent.values:
        raise Invalid(_("Choose one of the listed answers."), "consent")
    client.consent, client.avoid = consent, groups.clean_topics(avoid)
    client.access_needs = clean_text(access_needs, NEEDS_LIMIT, "access_needs")
    client.save()
    return client


@transaction.atomic
def add_client(
    actor: Staff, *, name: str = "", same: UUID | None = None, namesake: bool = False
) -> Client:
    """Someone new, for one-to-one work.

    A name that they already have is refused with a question. The answer is the `same` student,
    who keeps their one file, or `namesake`.
    """
    actor.require(Role.THERAPIST)
    clients = caseload(actor)
    theirs = Student.objects.filter(
        Q(pk__in=groups.students_of(actor).values("pk")) | Q(pk__in=clients.values("student"))
    )
    if same and (client := clients.filter(student=same).first()):
        return get_client(actor, client.pk)
    group = groups.new_group(actor, _("One-to-one"), Group.Kind.THERAPY)
    if same:
        groups.admit(group, [added := get_object_or_404(theirs, pk=same)])
    else:
        if len(names := read_names(name)) != 1:
            raise Invalid(_("Give one name."), "name")
        if not namesake:
            namesakes.check_new(names, list(theirs), partial(groups.whereabouts, actor), "name")
        (added,) = groups.enrol(group, name)
    groups.update_group(actor, group.pk, name=groups.one_to_one_name(actor, added))
    return Client.objects.create(therapist=actor, student=added)


def labels(actor: Staff) -> dict[UUID, str]:
    """By student, for telling apart clients who share a name."""
    clients = Client.objects.visible_to(actor)
    return groups.labels_of(actor, list(Student.objects.filter(clients__in=clients)))


@transaction.atomic
def one_to_one(actor: Staff, client_id: UUID) -> Group:
    """The therapy group that has just this client in it, made if need be."""
    student = get_client(actor, client_id).student
    therapy = Group.objects.visible_to(actor).in_use().filter(kind=Group.Kind.THERAPY)
    alone = therapy.annotate(size=Count("students")).filter(size=1)
    if found := alone.filter(pk__in=student.groups.values("pk")).first():
        return found
    group = groups.new_group(actor, groups.one_to_one_name(actor, student), Group.Kind.THERAPY)
    groups.admit(group, [student])
    return group


def reminders(actor: Staff, session: Session) -> list[Reminder]:
    """What to bear in mind about each client before a session."""
    if not session.group.is_therapy:
        return []
    return [
        Reminder(client, mentioned_in(session, client.avoid.splitlines()))
        for client in read_caseload(actor).filter(student__groups=session.group)
    ]
