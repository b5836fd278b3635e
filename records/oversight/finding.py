"""Finds a child's rows by name or id, across every member of staff."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from people.masking import words_of
from people.models import Group, Organisation, Staff, Student
from sessions_app.models import Participant


def in_classes(organisation: Organisation, name: str) -> list[Student]:
    """Part of a name will do, since being in a class is no secret."""
    wanted = words_of(name)
    listed = Group.students.through.objects.filter(student=OuterRef("pk"))
    played = Participant.objects.filter(student=OuterRef("pk"), session__group__practice=False)
    rows = Student.objects.filter(
        Exists(listed.filter(group__kind=Group.Kind.CLASS, group__practice=False))
        | Exists(played.filter(session__group__kind=Group.Kind.CLASS))
    )
    alike = [
        pk
        for pk, full, preferred in _names_like(organisation, wanted)
        if wanted <= words_of(f"{full} {preferred}") or set() < words_of(full) <= wanted
    ]
    return list(rows.filter(pk__in=[*alike, *_with_id(organisation, name.strip())]))


def anywhere(organisation: Organisation, name: str, external_id: str) -> list[Student]:
    """Outside classes it takes the whole name, or the id, so that a guess shows nobody else."""
    wanted = words_of(name)
    same = [
        pk for pk, full, _preferred in _names_like(organisation, wanted) if words_of(full) == wanted
    ]
    exact = Student.objects.filter(pk__in=[*same, *_with_id(organisation, external_id)])
    return list({*exact.exclude(groups__practice=True), *in_classes(organisation, name)})


def groups_of(students: QuerySet[Student] | list[Student]) -> QuerySet[Group]:
    """Past ones too."""
    return Group.objects.ever_with(students).select_related("facilitator")


def therapists_of(student: Student) -> set[Staff]:
    in_groups = {group.facilitator for group in groups_of([student]) if group.is_therapy}
    return in_groups | {client.therapist for client in student.clients.all()}


def _with_id(organisation: Organisation, external_id: str) -> list[UUID]:
    rows = Student.objects.filter(external_id=external_id or None).values_list("pk", "organisation")
    return [pk for pk, theirs in rows if theirs == organisation.pk]


def _names_like(organisation: Organisation, words: set[str]) -> list[tuple[UUID, str, str]]:
    """Those who have all of these words, or whose first is one of them: a superset of any match."""
    has_all = Q(*(Q(spelling__contains=f" {word} ") for word in words))
    starts = Q(*(Q(spelling__startswith=f" {word} ") for word in words), _connector=Q.OR)
    rows = organisation.students.filter(has_all | starts).order_by()
    return list(rows.values_list("pk", "name", "preferred_name")) if words else []
