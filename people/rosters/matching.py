"""Which of the students whom a facilitator already has each row of a roster is."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from people.models import Student
from people.names import words_in
from people.refusals import Invalid
from people.rosters.preview import Listed
from people.text import folded

MOST_OFFERED = 20  # of one name, from other groups
Same = Mapping[int, UUID | None]  # by row, who a person says that it is; None for someone new


class Matches(NamedTuple):
    found: dict[int, Student]  # by row
    gone: list[Student]  # members whom no row is


def match(
    members: Sequence[Student], others: Sequence[Student], listed: Sequence[Listed], same: Same
) -> Matches:
    """By the facilitator's word, then by id, then by name. One of `others` needs id and name."""
    known = {student.pk: student for student in (*members, *others)}
    found = {}
    for person in listed:
        if chosen := same.get(person.row):
            if chosen not in known:
                message = _("Row %d can’t be that child, who is another row or not on your lists.")
                raise Invalid(message % person.row, "same")
            found[person.row] = known.pop(chosen)

    def pair(
        among: Sequence[Student],
        key: Callable[[str, str], Hashable],
        fits: Callable[[Student, Listed], object],
    ) -> None:
        by_key = defaultdict(list)
        for student in among:
            by_key[key(student.external_id, student.name)].append(student)
        for person in listed:
            if person.row not in found and person.row not in same:
                free = (s for s in by_key[key(person.id, person.name)] if s.pk in known)
                if match := next((s for s in free if fits(s, person)), None):
                    found[person.row] = known.pop(match.pk)

    pair(members, lambda id_, name: (id_, name), lambda _student, person: person.id)
    # Some lists' ids are only row numbers, which shift. Whoever is still listed was not renamed.
    names = {folded(person.name) for person in listed}
    pair(
        members,
        lambda id_, _name: id_,
        lambda s, p: (
            p.id
            and _alike(s, p)
            and (folded(s.name) == folded(p.name) or folded(s.name) not in names)
        ),
    )
    pair(others, lambda id_, name: (id_, folded(name)), lambda _student, person: person.id)
    for fits in (
        lambda s, p: _ids_allow(s, p) and (s.name, s.preferred_name) == (p.name, p.preferred_name),
        lambda s, p: _ids_allow(s, p) and s.name == p.name,
        _ids_allow,
    ):
        pair(members, lambda _id, name: folded(name), fits)
    renamed = [student for student in members if student.earlier_names]
    pair(renamed, lambda _id, _name: None, lambda s, p: _ids_allow(s, p) and _was_called(s, p))
    return Matches(found, [student for student in members if student.pk in known])


def candidates(
    members: Sequence[Student], others: Sequence[Student], listed: Sequence[Listed]
) -> dict[int, list[Student]]:
    """For each row that only a person can be sure of, who it might be."""
    found, gone = match(members, others, listed, {})
    mine = {student.pk for student in members}
    named: dict[frozenset[str], list[Student]] = defaultdict(list)
    for student in (*members, *others):
        sharing = named[frozenset(words_in(student.name))]
        if student.pk in mine or len(sharing) < MOST_OFFERED:
            sharing.append(student)
    # A few names typed beside a full group are more likely newcomers than a new copy of its list.
    only_a_few = len(gone) > len(found)
    asked = {}
    for person in listed:
        namesakes = [s for s in named[frozenset(words_in(person.name))] if _ids_allow(s, person)]
        if person.row not in found:
            asked[person.row] = [*(s for s in namesakes if s.pk not in mine), *gone]
        elif (taken := found[person.row]).pk not in mine or folded(taken.name) != folded(
            person.name
        ):
            asked[person.row] = list(dict.fromkeys([taken, *namesakes]))
        elif not (person.id and person.id == taken.external_id):
            here = [student for student in namesakes if student.pk in mine]
            asked[person.row] = here if only_a_few or len(here) > 1 else []
    return {row: students for row, students in asked.items() if students}


def _ids_allow(student: Student, person: Listed) -> bool:
    return not (person.id and student.external_id) or person.id == student.external_id


def _was_called(student: Student, person: Listed) -> bool:
    """By a whole name, since a first name alone may as well be a newcomer's."""
    return " " in person.name and folded(person.name) in map(folded, student.earlier_names)


def _alike(student: Student, person: Listed) -> bool:
    """Two systems can give one id to different children, and a history must not change hands."""
    return not set(words_in(" ".join(student.every_name))).isdisjoint(words_in(person.name))
