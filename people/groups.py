"""Making groups and keeping their lists of students."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import ProtectedError, Q, QuerySet
from django.dispatch import Signal
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from people import audit, namesakes
from people.models import Action, Group, KeepApart, Membership, PastMembership, Staff, Student
from people.models.group import NAME_LIMIT, ROLE_FOR
from people.refusals import Invalid, Refused
from people.rosters.typed import read_names
from people.text import clean_name, clean_text, folded

GROUP_LIMIT = 200
AVOID_LIMIT = 500
SLIP = timedelta(days=1)
# Sent with `student`, for the layers above that hold a copy of what they are called.
renamed = Signal()


def get_group(actor: Staff, group_id: UUID) -> Group:
    return get_object_or_404(Group.objects.visible_to(actor), pk=group_id)


def get_group_in_use(actor: Staff, group_id: UUID) -> Group:
    """For giving it something new."""
    check_in_use(group := get_group(actor, group_id))
    return group


def check_in_use(group: Group) -> None:
    if group.archived_at:
        raise Refused(_("“%s” is archived. Restore it first.") % group, "archived", "group")


def read_group(actor: Staff, group_id: UUID) -> Group:
    """For showing its students to someone, which the audit trail records."""
    group = get_group(actor, group_id)
    students = group.students.values_list("pk", flat=True)
    audit.record_visit(actor, Action.GROUP_READ, group.pk, students, sealed=group.is_therapy)
    return group


def record_listing(actor: Staff, shown: Sequence[Group]) -> None:
    """Several groups were read at once, with their students."""
    for sealed in {group.is_therapy for group in shown}:
        students = (s.pk for g in shown if g.is_therapy == sealed for s in g.students.all())
        audit.record(actor, Action.GROUP_READ, None, students, sealed=sealed)


def kinds_for(actor: Staff) -> list[Group.Kind]:
    return [kind for kind in Group.Kind if actor.holds(ROLE_FOR[kind])]


def new_group(actor: Staff, name: str, kind: str) -> Group:
    actor.require(ROLE_FOR[kind])
    return Group.objects.create(
        organisation_id=actor.organisation_id,
        facilitator=actor,
        name=clean_name(name, NAME_LIMIT),
        kind=kind,
    )


@transaction.atomic
def create_group(
    actor: Staff, *, name: str, names: str = "", kind: str = Group.Kind.CLASS
) -> Group:
    group = new_group(actor, name, kind)
    if names:
        enrol(group, names)
    return group


def update_group(actor: Staff, group_id: UUID, *, name: str, avoid: str = "") -> Group:
    group = get_group(actor, group_id)
    group.name = clean_name(name, NAME_LIMIT)
    group.avoid = clean_topics(avoid)
    group.save(update_fields=["name", "avoid"])
    audit.record_change(actor, group)
    return group


def clean_topics(typed: str) -> str:
    topics = re.split(r"[\n,;]", clean_text(typed, AVOID_LIMIT, "avoid"))
    return "\n".join(filter(None, map(str.strip, topics)))


def students_of(actor: Staff) -> QuerySet[Student]:
    """Only their own, since finding a colleague's student could show who is in therapy."""
    return Student.objects.ever_in(Group.objects.visible_to(actor))


def labels_of(actor: Staff, students: Collection[Student]) -> dict[UUID, str]:
    """For a list that runs across their groups."""
    return namesakes.labels(students, Group.objects.visible_to(actor))


def whereabouts(actor: Staff, students: Collection[Student]) -> dict[UUID, str]:
    """Labels that always name a student's groups, for asking whether a name is that child."""
    places, together = (
        namesakes.places(students, Group.objects.visible_to(actor)),
        defaultdict(list),
    )
    for student in students:
        together[places.get(student.pk, ""), folded(student.name)].append(student)
    return {
        pk: _("%(name)s, in %(groups)s") % {"name": label, "groups": place} if place else label
        for (place, _name), same in together.items()
        for pk, label in (
            namesakes.labels(same) if same[1:] else {same[0].pk: same[0].name}
        ).items()
    }


@transaction.atomic
def include_student(actor: Staff, group_id: UUID, student_id: UUID) -> Student:
    """Adds someone who is or was in a group of theirs, and who keeps their one history."""
    group, student = (
        get_group(actor, group_id),
        get_object_or_404(students_of(actor), pk=student_id),
    )
    if not group.students.contains(student):
        admit(group, [student])
    return student


def keep_apart(actor: Staff, group_id: UUID, *, one: UUID, other: UUID) -> KeepApart:
    group = get_group(actor, group_id)
    pair = list(group.students.filter(pk__in=[one, other]).order_by("pk"))
    if len(pair) != 2:
        raise Invalid(_("Choose two different students from this group."))
    audit.record_change(actor, group, [one, other])
    return group.kept_apart.get_or_create(one=pair[0], other=pair[1])[0]


def allow_together(actor: Staff, group_id: UUID, rule_id: int) -> None:
    rule = get_object_or_404(get_group(actor, group_id).kept_apart, pk=rule_id)
    audit.record_change(actor, rule.group, [rule.one_id, rule.other_id])
    rule.delete()


@transaction.atomic
def delete_group(actor: Staff, group_id: UUID) -> None:
    group = get_group(actor, group_id)
    students = list(group.everyone())
    audit.record_change(actor, group, (student.pk for student in students))
    try:
        group.delete()
    except ProtectedError as error:
        message = _("This group has sessions, so it is kept. You can archive it.")
        raise Refused(message, "in_use") from error
    for student in students:
        _forget_if_unused(student)


@transaction.atomic
def add_students(
    actor: Staff, group_id: UUID, *, names: str, namesake: bool = False
) -> list[Student]:
    """`namesake` says that a name which the group has, or had, is another child's too."""
    group = get_group(actor, group_id)
    if not namesake:
        everyone = list(group.everyone())
        namesakes.check_new(read_names(names), everyone, namesakes.labels, "names")
    return enrol(group, names)


def enrol(group: Group, names: str) -> list[Student]:
    students = [
        Student(
            organisation_id=group.organisation_id, name=name.full, preferred_name=name.preferred
        )
        for name in read_names(names)
    ]
    if not students:
        raise Invalid(_("Add at least one name."), "names")
    admit(group, students)
    return students


def admit(group: Group, students: list[Student]) -> None:
    check_size(group.students.count() + len(students))
    Student.objects.bulk_create(student for student in students if student._state.adding)
    now, first_list = timezone.now(), not group.everyone().exists()
    # Someone who is put back within a day of being removed never left.
    slips = group.past_memberships.filter(student__in=students, left_at__gt=now - SLIP)
    rejoin(slips)
    group.students.add(*students, through_defaults={"joined_at": None if first_list else now})
    if students:
        Group.objects.filter(pk=group.pk).update(listed_at=now)
        audit.record_change(group.facilitator, group, (student.pk for student in students))


def leave(memberships: QuerySet[Membership], when: datetime) -> None:
    rows = memberships.values("group_id", "student_id", "joined_at")
    PastMembership.objects.bulk_create(PastMembership(**row, left_at=when) for row in rows)
    memberships.delete()


def rejoin(past: QuerySet[PastMembership]) -> None:
    """As though they had never left."""
    rows = past.values("group_id", "student_id", "joined_at")
    Membership.objects.bulk_create((Membership(**row) for row in rows), ignore_conflicts=True)
    past.delete()


def check_size(size: int) -> None:
    if size > GROUP_LIMIT:
        message = _("A group holds up to %(most)d students, and that makes %(size)d.")
        raise Invalid(message % {"most": GROUP_LIMIT, "size": size}, "names")


@transaction.atomic
def rename_student(
    actor: Staff, group_id: UUID, student_id: UUID, *, name: str, preferred_name: str
) -> Student:
    group = get_group(actor, group_id)
    student = get_object_or_404(group.students, pk=student_id)
    name = clean_name(name, NAME_LIMIT)
    save_names(student, name, clean_name(preferred_name, NAME_LIMIT, "preferred_name"))
    audit.record_change(actor, group, [student_id])
    return student


def save_names(student: Student, name: str, preferred_name: str) -> None:
    was = student.preferred_name
    changed = (student.name, was) != (name, preferred_name)
    student.name, student.preferred_name = name, preferred_name
    student.save()
    if changed:
        renamed.send(Student, student=student)
    if was != preferred_name:
        for group in student.groups.filter(name__startswith=_("One-to-one: %s") % was):
            if group.students.count() == 1:
                group.name = one_to_one_name(group.facilitator, student, group)
                group.save(update_fields=["name"])


def one_to_one_name(actor: Staff, student: Student, group: Group | None = None) -> str:
    """Unlike that of any other group of theirs, since groups are picked by name."""
    start = _("One-to-one: %s") % ""
    others = Group.objects.visible_to(actor).filter(name__startswith=start)
    taken = [each.name.removeprefix(start) for each in others.in_use() if each != group]
    return (start + namesakes.screen_names([student], taken)[0])[:NAME_LIMIT]


@transaction.atomic
def remove_student(actor: Staff, group_id: UUID, student_id: UUID) -> None:
    group = get_group(actor, group_id)
    student = get_object_or_404(group.students, pk=student_id)
    leave(group.memberships.filter(student=student), timezone.now())
    audit.record_change(actor, group, [student_id])
    group.kept_apart.filter(Q(one=student) | Q(other=student)).delete()
    _forget_if_unused(student)


def _forget_if_unused(student: Student) -> None:
    """A student in no group would be out of everyone's sight; only their records keep one."""
    keeping = (student.groups, student.concerns, student.quoted_in, student.clients.filled_in())
    if not any(each.exists() for each in keeping):
        with suppress(ProtectedError):
            student.delete()
