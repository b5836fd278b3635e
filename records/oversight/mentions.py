"""Where other people have named a student, anywhere in the organisation."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from people.masking import words_of
from people.masking.finder import Finder, Found, Names, phrase, replaced
from people.masking.masks import Question, key_for
from people.models import Group, Organisation, Student
from records.models import RecordsRequest
from records.oversight import finding
from records.oversight.places import SOURCES, Setting
from records.oversight.scan import rows_naming
from sessions_app.content.characters import characters_in
from sessions_app.log import authors
from sessions_app.models import Participant

_REACH = 3  # words on each side, so that one answer overwrites no word that it wasn't about


class Place(NamedTuple):
    source: str
    row: Any
    setting: Setting

    @property
    def texts(self) -> list[str]:
        return list(SOURCES[self.source].texts(self.row))

    def key(self, text: str, found: Found) -> str:
        return key_for(self.source, self.row.pk, phrase(text, found, _REACH))

    def afresh(self) -> "Place | None":
        """Locked, and as it now stands."""
        row = type(self.row).objects.filter(pk=self.row.pk).select_for_update().first()
        return row and self._replace(row=row)


class Mention(NamedTuple):
    place: Place
    question: Question
    text: str
    shown: bool  # to the admin who is erasing


class Search:
    def __init__(self, organisation: Organisation, students: list[Student]) -> None:
        self.organisation, self.students = organisation, students
        self.names = [student.every_name for student in students]
        self.groups = set(finding.groups_of(students))
        self.others = organisation.students.exclude(pk__in=[student.pk for student in students])
        whole = [
            words for names in self.names for name in names if len(words := words_of(name)) > 1
        ]
        self.has_namesake = any(words_of(names[0]) in whole for names in self.others.names())
        self._finder, self._members = cache(self._make_finder), cache(self._read_members)

    def mentions(self) -> list[Mention]:
        found = (mention for place in self._places() for mention in self.in_place(place))
        return list({mention.question.key: mention for mention in found}.values())

    def in_place(self, place: Place) -> Iterator[Mention]:
        setting = place.setting
        shown = setting.reader is None or (setting.in_class and self._is_near(setting))
        for text in place.texts:
            for found in self._find(place, text):
                question = Question.about(text, found, place.key(text, found), setting.where)
                yield Mention(place, question, text, shown)

    def remove(self, place: Place, keys: Collection[str]) -> None:
        def change(text: str) -> str:
            chosen = (found for found in self._find(place, text) if place.key(text, found) in keys)
            return replaced(text, ((found, _("[name]")) for found in chosen))

        SOURCES[place.source].rewrite(place.row, change)

    def _places(self) -> Iterator[Place]:
        """Rows that go with the student anyway are left out."""
        listed = Participant.objects.filter(student__in=self.students)
        own: dict[str, set[Any]] = {
            "line": {spoken.entry.pk for person in listed for spoken in authors.spoken_by(person)},
            "request": {request.pk for request in RecordsRequest.objects.about(self.students)},
        }
        for name, source in SOURCES.items():
            rows = source.model.objects.filter(
                source.only, **{source.organisation: self.organisation}
            )
            if source.own:
                rows = rows.exclude(**{f"{source.own}__in": self.students})
            hits = set(rows_naming(self.names, source, rows))
            rows = source.model.objects.select_related(source.organisation)
            for row in rows.in_bulk(sorted(hits - own.get(name, set()))).values():
                yield Place(name, row, source.setting(row))

    def _find(self, place: Place, text: str) -> list[Found]:
        setting, source = place.setting, SOURCES[place.source]
        near, around = self._is_near(setting), (tuple(setting.groups), setting.story)
        found = self._finder(near, *around).find(text, adult=not source.by_students)
        if setting.signed:  # its signer has seen any first name in it, and may have had a reason
            whole = self._finder(False, *around).find(text)
            found = [each if each in whole else each.in_doubt for each in found]
        if self.has_namesake and not near:
            found = [each.in_doubt for each in found]
        return [each for each in found if not (setting.ready_made and each.doubt)]

    def _is_near(self, setting: Setting) -> bool:
        return not self.groups.isdisjoint(setting.groups)

    def _make_finder(self, near: bool, groups: tuple[Group, ...], story: str) -> Finder:
        but = {*self._members(groups), *(characters_in(story) if story else ())}
        return Finder(self.names, but=but) if near else Finder((), distant=self.names, but=but)

    def _read_members(self, groups: tuple[Group, ...]) -> list[Names]:
        return [*self.others.ever_in(groups).names(), *((g.facilitator.name,) for g in groups)]
