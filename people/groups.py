"""Making groups and keeping their lists of students."""

from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.db.models import ProtectedError
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people.models import Group, Staff, Student
from people.models.group import NAME_LIMIT
from people.names import read_names
from people.refusals import Invalid, Refused
from people.text import clean_name

GROUP_LIMIT = 200


def get_group(actor: Staff, group_id: UUID) -> Group:
    return get_object_or_404(Group.objects.visible_to(actor), pk=group_id)


@transaction.atomic
def create_group(actor: Staff, *, name: str, names: str, kind: str = Group.Kind.CLASS) -> Group:
    group = Group.objects.create(
        organisation_id=actor.organisation_id,
        facilitator=actor,
        name=clean_name(name, NAME_LIMIT),
        kind=kind,
    )
    enrol(group, names)
    return group


def rename_group(actor: Staff, group_id: UUID, *, name: str) -> Group:
    group = get_group(actor, group_id)
    group.name = clean_name(name, NAME_LIMIT)
    group.save(update_fields=["name"])
    return group


@transaction.atomic
def delete_group(actor: Staff, group_id: UUID) -> None:
    group = get_group(actor, group_id)
    students = list(group.students.all())
    try:
        group.delete()
    except ProtectedError as error:
        raise Refused(_("This group has sessions, so it is kept."), "in_use") from error
    for student in students:
        _forget_if_unused(student)


@transaction.atomic
def add_students(actor: Staff, group_id: UUID, *, names: str) -> list[Student]:
    return enrol(get_group(actor, group_id), names)


def enrol(group: Group, names: str) -> list[Student]:
    students = [
        Student(organisation_id=group.organisation_id, name=full, preferred_name=preferred)
        for full, preferred in read_names(names)
    ]
    if not students:
        raise Invalid(_("Add at least one name."), "names")
    if group.students.count() + len(students) > GROUP_LIMIT:
        raise Invalid(_("A group holds up to %d students.") % GROUP_LIMIT, "names")
    group.students.add(*Student.objects.bulk_create(students))
    return students


def rename_student(
    actor: Staff, group_id: UUID, student_id: UUID, *, name: str, preferred_name: str
) -> Student:
    student = get_object_or_404(get_group(actor, group_id).students, pk=student_id)
    student.name = clean_name(name, NAME_LIMIT)
    student.preferred_name = clean_name(preferred_name, NAME_LIMIT, "preferred_name")
    student.save()
    return student


@transaction.atomic
def remove_student(actor: Staff, group_id: UUID, student_id: UUID) -> None:
    group = get_group(actor, group_id)
    student = get_object_or_404(group.students, pk=student_id)
    group.students.remove(student)
    _forget_if_unused(student)


def _forget_if_unused(student: Student) -> None:
    """A student in no group would be out of everyone's sight; only past sessions keep one."""
    if not student.groups.exists():
        with suppress(ProtectedError):
            student.delete()
