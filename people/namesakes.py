"""Students who share a name: telling them apart, and not adding one child twice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from uuid import UUID

from django.db.models import Min, QuerySet
from django.utils.translation import gettext as _

from people.models import Group, Membership, Student
from people.names import Name, words_in
from people.refusals import AlreadyListed, Match
from people.text import folded


def labels(students: Iterable[Student], groups: QuerySet[Group] | None = None) -> dict[UUID, str]:
    """For staff: the full name, and for namesakes what tells them apart, which may be `groups`."""
    everyone, by_name, found = list(dict.fromkeys(students)), defaultdict(list), {}
    for student in everyone:
        by_name[folded(student.name)].append(student)
        found[student.pk] = student.name
    where, rank = places(everyone, groups), _ranks(everyone)
    for same in (same for same in by_name.values() if len(same) > 1):
        same.sort(key=lambda student: rank[student.pk])
        kinds = (
            [student.preferred_name for student in same],
            [student.external_id and _("id %s") % student.external_id for student in same],
            [student.section for student in same],
            [where.get(student.pk, "") for student in same],
            [str(number + 1) for number in range(len(same))],
        )
        details = next(kind for kind in kinds if len(set(map(folded, kind))) == len(same))
        for student, detail in zip(same, details, strict=True):
            found[student.pk] = f"{student.name} ({detail})" if detail else student.name
    return found


def screen_names(students: Sequence[Student], taken: Sequence[str] = ()) -> list[str]:
    """For classmates: preferred names, with a family initial and then a number where they clash."""
    shared = Counter(map(folded, [*(student.preferred_name for student in students), *taken]))
    rank = _ranks([student for student in students if shared[folded(student.preferred_name)] > 1])
    used, names = set(map(folded, taken)), {}
    for student in sorted(students, key=lambda student: rank.get(student.pk, 0)):
        name = student.preferred_name
        if student.pk in rank and (initial := _family_initial(student)):
            name = f"{name} {initial}."
        unique, number = name, 1
        while folded(unique) in used:
            number += 1
            unique = f"{name} {number}"
        used.add(folded(unique))
        names[student.pk] = unique
    return [names[student.pk] for student in students]


def may_be(name: Name, students: Iterable[Student]) -> list[Student]:
    """Those whom a typed name could mean: "Sam" may be Sam Lee, but "Sam Park" is not."""
    typed = set(words_in(name.full))
    return [
        student
        for student in students
        if typed <= set(words_in(" ".join(student.every_name)))
        or typed > set(words_in(student.name))
    ]


def check_new(
    names: Iterable[Name],
    among: Collection[Student],
    label: Callable[[list[Student]], dict[UUID, str]],
    field: str,
) -> None:
    """Refuses with a question if a name may be someone who is already listed."""
    for name in names:
        if found := may_be(name, among):
            shown = label(found)
            matches = [Match(student.pk, shown[student.pk]) for student in in_order_listed(found)]
            if len(matches) == 1:
                message = _("You already have %s. Is this the same child, or another?")
                raise AlreadyListed(message % matches[0].name, matches, field)
            message = _("“%s” could be a student whom you already have. Which, or is it another?")
            raise AlreadyListed(message % name.full, matches, field)


def in_order_listed(students: Iterable[Student]) -> list[Student]:
    """So that a newcomer never takes over a namesake's number."""
    students = list(students)
    saved = [student.pk for student in students if not student._state.adding]
    rows = Membership.objects.filter(student__in=saved).values_list("student").annotate(Min("pk"))
    first = dict(rows) if saved else {}
    return sorted(students, key=lambda student: first.get(student.pk, 0))


def _family_initial(student: Student) -> str:
    called, known = set(words_in(student.preferred_name)), set(words_in(student.name))
    words = [word for word in student.name.split() if known.intersection(words_in(word))]
    if len(words) < 2:
        return ""
    return (words[0] if called.issuperset(words_in(words[-1])) else words[-1])[0]


def _ranks(students: Sequence[Student]) -> dict[UUID, int]:
    return {student.pk: rank for rank, student in enumerate(in_order_listed(students))}


def places(students: Collection[Student], groups: QuerySet[Group] | None) -> dict[UUID, str]:
    """Which of `groups` each is in."""
    names = defaultdict(list)
    if students and groups is not None:
        for student, name in groups.filter(students__in=students).values_list("students", "name"):
            names[student].append(name)
    return {student: ", ".join(each) for student, each in names.items()}
