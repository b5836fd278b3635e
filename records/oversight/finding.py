"""Finds a child's rows by name or id, across every member of staff."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from people.masking import words_of
from people.models import Group, Organisation, Staff, Student
from sessions_app.models import Participant

MOST_EXTRA_NAMES = 2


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
        for pk, names in _names_like(organisation, wanted)
        if wanted <= words_of(" ".join(names)) or _is_whole_name(wanted, names)
    ]
    return list(rows.filter(pk__in=[*alike, *_with_id(organisation, name.strip())]))


def anywhere(organisation: Organisation, name: str, external_id: str) -> list[Student]:
    """Outside classes it takes the whole name, or the id, so that a guess shows nobody else."""
    wanted = words_of(name)
    same = [pk for pk, names in _names_like(organisation, wanted) if _is_whole_name(wanted, names)]
    exact = Student.objects.filter(pk__in=[*same, *_with_id(organisation, external_id)])
    # A colleague may have listed the same id under another name.
    ids = exact.exclude(external_id="").values("external_id")
    exact = organisation.students.filter(Q(pk__in=exact.values("pk")) | Q(external_id__in=ids))
    return list({*exact.exclude(groups__practice=True), *in_classes(organisation, name)})


def fullest_name(students: Iterable[Student]) -> str:
    """Of one child's rows."""
    return max(sorted(student.name for student in students), key=len)


def groups_of(students: QuerySet[Student] | list[Student]) -> QuerySet[Group]:
    """Past ones too."""
    return Group.objects.ever_with(students).select_related("facilitator")


def therapists_of(student: Student) -> set[Staff]:
    in_groups = {group.facilitator for group in groups_of([student]) if group.is_therapy}
    return in_groups | {client.therapist for client in student.clients.all()}


def _with_id(organisation: Organisation, external_id: str) -> list[UUID]:
    rows = Student.objects.filter(external_id=external_id or None).values_list("pk", "organisation")
    return [pk for pk, theirs in rows if theirs == organisation.pk]


def _is_whole_name(typed: set[str], names: Sequence[str]) -> bool:
    """Either may have a middle name, an initial or a second surname that the other lacks."""
    typed = {word for word in typed if len(word) > 1} or typed
    if len(typed) > 1 and typed <= words_of(" ".join(names)):
        return True
    name, _preferred, *earlier = ({w for w in words_of(each) if len(w) > 1} for each in names)
    whole = [name, *(each for each in earlier if len(each) > 1)]
    return any(each and each <= typed and len(typed - each) <= MOST_EXTRA_NAMES for each in whole)


def _names_like(organisation: Organisation, words: set[str]) -> list[tuple[UUID, list[str]]]:
    """Those who have any of these words."""
    has_one = Q(*(Q(spelling__contains=f" {word} ") for word in words), _connector=Q.OR)
    rows = organisation.students.filter(has_one if words else Q(pk=None)).order_by()
    listed = rows.values_list("pk", "name", "preferred_name", "earlier_names")
    return [(pk, [name, preferred, *earlier]) for pk, name, preferred, earlier in listed]
