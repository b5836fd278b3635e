"""Finds a child's rows by name or id, across every member of staff."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from people.masking import words_of
from people.models import Group, Organisation, Staff, Student
from sessions_app.models import Participant


def in_classes(organisation: Organisation, name: str) -> list[Student]:
    """Part of a name will do, since being in a class is no secret."""
    wanted = words_of(name)
    listed = Group.students.through.objects.filter(student=OuterRef("pk"))
    played = Participant.objects.filter(student=OuterRef("pk"), session__group__practice=False)
    rows = organisation.students.filter(
        Exists(listed.filter(group__kind=Group.Kind.CLASS, group__practice=False))
        | Exists(played.filter(session__group__kind=Group.Kind.CLASS))
    )
    alike = [
        pk
        for pk, full, preferred in _names(organisation)
        if wanted
        and (wanted <= words_of(f"{full} {preferred}") or set() < words_of(full) <= wanted)
    ]
    return list(rows.filter(Q(pk__in=alike) | Q(external_id=name.strip() or None)))


def anywhere(organisation: Organisation, name: str, external_id: str) -> list[Student]:
    """Outside classes it takes the whole name, or the id, so that a guess shows nobody else."""
    wanted = words_of(name)
    same = [pk for pk, full, _preferred in _names(organisation) if words_of(full) == wanted]
    exact = organisation.students.filter(Q(pk__in=same) | Q(external_id=external_id or None))
    return list({*exact.exclude(groups__practice=True), *in_classes(organisation, name)})


def groups_of(students: QuerySet[Student] | list[Student]) -> QuerySet[Group]:
    """Past ones too."""
    sources = (
        Group.objects.filter(students__in=students),
        Group.objects.filter(sessions__participants__student__in=students),
        Group.objects.filter(sittings__visits__client__student__in=students),
    )
    found = {pk for source in sources for pk in source.values_list("pk", flat=True)}
    return Group.objects.filter(pk__in=found).select_related("facilitator")


def therapists_of(student: Student) -> set[Staff]:
    in_groups = {group.facilitator for group in groups_of([student]) if group.is_therapy}
    return in_groups | {client.therapist for client in student.clients.all()}


def _names(organisation: Organisation) -> QuerySet[Student, tuple[object, str, str]]:
    return organisation.students.order_by().values_list("pk", "name", "preferred_name")
