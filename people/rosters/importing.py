"""Sets a roster beside a group's students, and saves the difference."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Struct

from people import audit, groups, namesakes
from people.models import Action, Group, Staff, Student
from people.names import NAME_LIMIT, is_never_said, read_name
from people.refusals import Invalid, Refused
from people.rosters import matching
from people.rosters.preview import Listed


class Member(Struct):
    id: UUID
    name: str
    label: str  # the name, with whatever tells them from a namesake
    preferred_name: str
    in_group: bool


class Renaming(Struct):
    student: Member
    to: Listed


class Changes(Struct):
    added: list[Listed]
    renamed: list[Renaming]
    gone: list[Member]  # they stay in the group unless their removal is confirmed
    unchanged: int
    matches: dict[int, Member]  # by row, who it is taken to be
    candidates: dict[int, list[Member]]  # by row, who it might be; answer with `same`
    preferred_names: dict[int, str]  # by row, what they will be called


def compare(
    actor: Staff,
    group_id: UUID | None,
    listed: Sequence[Listed],
    same: Mapping[int, UUID | None] = {},
) -> Changes:
    """With no `group_id`, for groups that are yet to be made."""
    members = []
    if group_id:
        members = namesakes.in_order_listed(groups.read_group(actor, group_id).students.all())
        groups.check_size(len(listed))
    others = _others(actor, members)
    found, gone = matching.match(members, others, listed, same)
    asked = matching.candidates(members, others, listed)
    mine = set(members)
    elsewhere = {s for each in (found.values(), *asked.values()) for s in each} - mine
    if elsewhere:
        _record_reading(actor, elsewhere)
    labels = namesakes.labels(members) | groups.whereabouts(actor, elsewhere)
    shown = {
        s: Member(s.pk, s.name, labels[s.pk], s.preferred_name, s in mine) for s in mine | elsewhere
    }
    called = {
        p.row: _preferred(found[p.row], p) if p.row in found else p.preferred_name for p in listed
    }
    pairs = [(found[person.row], person) for person in listed if found.get(person.row) in mine]
    renamed = [
        Renaming(shown[student], person)
        for student, person in pairs
        if (student.name, student.preferred_name) != (person.name, called[person.row])
    ]
    return Changes(
        added=[person for person in listed if found.get(person.row) not in mine],
        renamed=renamed,
        gone=[shown[student] for student in gone],
        unchanged=len(pairs) - len(renamed),
        matches={row: shown[student] for row, student in found.items()},
        candidates={row: [shown[student] for student in each] for row, each in asked.items()},
        preferred_names=called,
    )


@transaction.atomic
def import_roster(
    actor: Staff,
    group_id: UUID,
    listed: Sequence[Listed],
    *,
    remove: Collection[UUID] = (),
    same: Mapping[int, UUID | None] = {},
) -> Group:
    group = groups.get_group(actor, group_id)
    members = namesakes.in_order_listed(group.students.all())
    found, gone = matching.match(members, _others(actor, members), listed, same)
    for student in gone:
        if student.pk in remove:
            groups.remove_student(actor, group_id, student.pk)
    _save(actor, group, listed, found)
    return group


@transaction.atomic
def create_groups(
    actor: Staff,
    name: str,
    kind: str,
    sections: Mapping[str, Sequence[Listed]],
    same: Mapping[int, UUID | None] = {},
) -> list[Group]:
    """One group for each section, named after it unless there is only one."""
    everyone = {person.row: person for listed in sections.values() for person in listed}
    found = matching.match([], _others(actor, []), list(everyone.values()), same).found
    made = []
    for section, listed in sections.items():
        title = f"{name} {section}".strip()[:NAME_LIMIT] if len(sections) > 1 else name
        made.append(groups.new_group(actor, title or section[:NAME_LIMIT], kind))
        found |= _save(actor, made[-1], listed, found)  # someone in two sections is one person
    return made


@transaction.atomic
def correct_groups(
    actor: Staff,
    made: Sequence[Group],
    name: str,
    kind: str,
    sections: Mapping[str, Sequence[Listed]],
    listed_before: Collection[UUID],
    same: Mapping[int, UUID | None] = {},
) -> None:
    """Brings what `create_groups` has just made into line with a list that has changed since."""
    group = made[0]
    if len(made) > 1 or len(sections) > 1 or kind != group.kind:
        message = _("Your earlier list was saved after all, as %s. Change it under Groups.")
        raise Refused(message % ", ".join(f"“{each}”" for each in made), "stale")
    ((section, listed),) = sections.items()
    groups.update_group(actor, group.pk, name=name or section, avoid=group.avoid)
    import_roster(actor, group.pk, listed, remove=listed_before, same=same)


def _others(actor: Staff, members: Sequence[Student]) -> list[Student]:
    return list(groups.students_of(actor).exclude(pk__in=[student.pk for student in members]))


def _record_reading(actor: Staff, students: Collection[Student]) -> None:
    """Sealed, since the same child on two of someone's lists may mean that they are a client."""
    sealed = Group.Kind.THERAPY in groups.kinds_for(actor)
    audit.record_visit(actor, Action.GROUP_READ, None, [s.pk for s in students], sealed=sealed)


def _save(
    actor: Staff, group: Group, listed: Sequence[Listed], found: Mapping[int, Student]
) -> dict[int, Student]:
    if not listed:
        raise Invalid(_("There are no students in that."))
    groups.check_size(len(listed))
    students, changed = {}, []
    for person in listed:
        new = Student(organisation_id=group.organisation_id)
        student = students[person.row] = found.get(person.row, new)
        before = (student.name, student.preferred_name, student.external_id, student.section)
        preferred = person.preferred_name if student is new else _preferred(student, person)
        student.external_id = person.id or student.external_id
        student.section = "; ".join(person.sections)[:NAME_LIMIT] or student.section
        if student is new:
            student.name, student.preferred_name = person.name, preferred
        elif before != (person.name, preferred, student.external_id, student.section):
            groups.save_names(student, person.name, preferred)
            changed.append(student.pk)
    if changed:
        audit.record_change(actor, group, changed)
    members = set(group.students.all())
    groups.admit(group, [student for student in students.values() if student not in members])
    return students


def _preferred(student: Student, person: Listed) -> str:
    """A name that the facilitator set outlives a roster that knows only the legal one."""
    was_default = f"{student.name} ".startswith(f"{student.preferred_name} ")
    with suppress(Invalid):
        was_default |= read_name(student.name).preferred == student.preferred_name
    outdated = was_default and student.name != person.name
    # The school's list still has what they were called before, which must not come back unasked.
    given_up = person.preferred_name in student.earlier_names and not person.corrected
    follows = (person.chosen or outdated) and not given_up
    follows |= is_never_said(student.preferred_name, student.name)
    return person.preferred_name if follows else student.preferred_name
