"""Sets a roster beside a group's students, and saves the difference."""

from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Struct

from people import audit, groups
from people.masking import spelling
from people.models import Group, Staff, Student
from people.models.group import NAME_LIMIT
from people.refusals import Invalid, Refused
from people.rosters.preview import Listed, Preview


class Member(Struct):
    id: UUID
    name: str


class Renaming(Struct):
    student: Member
    to: Listed


class Changes(Struct):
    added: list[Listed]
    renamed: list[Renaming]
    gone: list[Member]  # they stay in the group unless their removal is confirmed
    unchanged: int


def in_section(preview: Preview, section: str) -> list[Listed]:
    return [person for person in preview.students if not section or section in person.sections]


def compare(actor: Staff, group_id: UUID, listed: Sequence[Listed]) -> Changes:
    pairs, added, gone = _match(list(groups.read_group(actor, group_id).students.all()), listed, {})
    renamed = [
        Renaming(Member(student.pk, student.name), person)
        for student, person in pairs
        if student.name != person.name or _preferred(student, person) != student.preferred_name
    ]
    missing = [Member(student.pk, student.name) for student in gone]
    return Changes(added, renamed, missing, len(pairs) - len(renamed))


@transaction.atomic
def import_roster(
    actor: Staff,
    group_id: UUID,
    listed: Sequence[Listed],
    *,
    remove: Collection[UUID] = (),
    same: Mapping[int, UUID] = {},
) -> Group:
    """`same` says which student a row is, where a name has changed and there is no id to tell."""
    group = groups.get_group(actor, group_id)
    if not listed:
        raise Invalid(_("There are no students in that."))
    pairs, added, gone = _match(list(group.students.all()), listed, same)
    for student in gone:
        if student.pk in remove:
            groups.remove_student(actor, group_id, student.pk)
    for student, person in pairs:
        student.preferred_name, student.name = _preferred(student, person), person.name
        student.external_id = person.id or student.external_id
        student.section = _section(person) or student.section
        student.spelling = spelling(student.name, student.preferred_name)
    fields = ["name", "preferred_name", "spelling", "external_id", "section"]
    Student.objects.bulk_update([student for student, _person in pairs], fields)
    if pairs:
        audit.record_change(actor, group, (student.pk for student, _person in pairs))
    groups.admit(group, _students(group, added))
    return group


@transaction.atomic
def create_groups(
    actor: Staff, name: str, kind: str, sections: Mapping[str, Sequence[Listed]]
) -> list[Group]:
    """One group for each section, named after it unless there is only one."""
    made = []
    for section, listed in sections.items():
        title = (name or section) if len(sections) == 1 else f"{name} {section}".strip()
        group = groups.new_group(actor, title, kind)
        made.append(import_roster(actor, group.pk, listed))
    return made


@transaction.atomic
def correct_groups(
    actor: Staff,
    made: Sequence[Group],
    name: str,
    kind: str,
    sections: Mapping[str, Sequence[Listed]],
    listed_before: Collection[UUID],
) -> None:
    """Brings what `create_groups` has just made into line with a list that has changed since."""
    group = made[0]
    if len(made) > 1 or len(sections) > 1 or kind != group.kind:
        message = _("Your earlier list was saved after all, as %s. Change it under Groups.")
        raise Refused(message % ", ".join(f"“{each}”" for each in made), "stale")
    ((section, listed),) = sections.items()
    groups.update_group(actor, group.pk, name=name or section, avoid=group.avoid)
    import_roster(actor, group.pk, listed, remove=listed_before)


def _match(
    students: list[Student], listed: Sequence[Listed], same: Mapping[int, UUID]
) -> tuple[list[tuple[Student, Listed]], list[Listed], list[Student]]:
    """By the facilitator's word, then by id, then by name where the ids do not disagree."""
    groups.check_size(len(listed))
    pairs, added = [], list(listed)
    for is_match in (
        lambda student, person: same.get(person.row) == student.pk,
        lambda student, person: (
            person.id and (person.id, person.name) == (student.external_id, student.name)
        ),
        lambda student, person: (
            person.id and person.id == student.external_id and _alike(student, person)
        ),
        lambda student, person: (
            student.name.casefold() == person.name.casefold()
            and not (person.id and student.external_id)
        ),
    ):
        for person in list(added):
            if student := next((s for s in students if is_match(s, person)), None):  # type: ignore[no-untyped-call]
                pairs.append((student, person))
                students.remove(student)
                added.remove(person)
    return pairs, added, students


def _alike(student: Student, person: Listed) -> bool:
    """Two systems can give one id to different children, and a history must not change hands."""
    return not set(student.name.casefold().split()).isdisjoint(person.name.casefold().split())


def _preferred(student: Student, person: Listed) -> str:
    """A name that the facilitator set outlives a roster that knows only the legal one."""
    was_default = f"{student.name} ".startswith(f"{student.preferred_name} ")
    follows = person.chosen or (was_default and student.name != person.name)
    return person.preferred_name if follows else student.preferred_name


def _section(person: Listed) -> str:
    return "; ".join(person.sections)[:NAME_LIMIT]


def _students(group: Group, listed: Sequence[Listed]) -> list[Student]:
    """Someone in another of this facilitator's groups, by both id and name, stays one person."""
    known = Student.objects.filter(
        groups__facilitator=group.facilitator_id, external_id__in=[p.id for p in listed if p.id]
    )
    by_key = {(student.external_id, student.name): student for student in known}
    return [
        by_key.get((person.id, person.name))
        or Student(
            organisation_id=group.organisation_id,
            name=person.name,
            preferred_name=person.preferred_name,
            external_id=person.id,
            section=_section(person),
        )
        for person in listed
    ]
