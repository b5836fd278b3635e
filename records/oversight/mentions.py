"""Where other people have named a student: in their groups' games, answers, lists and notes."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from debrief import kinds
from debrief.models import Answer, Debrief, Revision
from debrief.reports import unnaming
from people.masking import Finder
from people.models import Group, Notice, Student
from records.caseload import Peers
from records.models import Addendum, Client, FollowUp, Note, RecordsRequest, Terms
from records.oversight import finding
from sessions_app.content.personalising import LEAD, reworded
from sessions_app.log import authors, store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Concern, ConcernStep, Entry, Participant, Session
from sessions_app.naming import every_name

_ID = re.compile(r"[a-z0-9_-]+")


class Mention(NamedTuple):
    key: str
    where: str
    text: str
    private: bool  # an admin may not read it, so its name is replaced unseen
    sure: bool  # nobody else in the group has that name
    sessions: list[UUID]  # whose reports show it
    remove: Callable[[], object]


def find_mentions(students: list[Student]) -> list[Mention]:
    listed = Participant.objects.filter(student__in=students)
    own = {spoken.entry.pk for person in listed for spoken in authors.spoken_by(person)}
    found = (m for g in finding.groups_of(students) for m in _Search(g, students, own).mentions())
    return list({mention.key: mention for mention in found}.values())


class _Search:
    def __init__(self, group: Group, students: list[Student], own_lines: set[int]) -> None:
        self.group, self.students, self.own_lines = group, students, own_lines
        self.others = [each for each in unnaming.everyone_in(group) if each not in students]
        names = every_name(students)
        self.loose, self.sure = Finder(names), Finder(names, but=every_name(self.others))

    def mentions(self) -> Iterator[Mention]:
        group, sessions = self.group, list(self.group.sessions.all())
        yield from self._in(group, "name", group.name, [session.pk for session in sessions])
        yield from self._in(group, "avoid", group.name, [])
        for session in sessions:
            yield from self._in_session(session)
        private: list[tuple[QuerySet[Any], tuple[str, ...]]] = [
            (group.meetings.filter(session=None), ("title",)),
            (group.meetings.exclude(summary=""), ("summary",)),
            (FollowUp.objects.filter(student__in=self.others), ("text",)),
            (
                Notice.objects.filter(staff__organisation=group.organisation_id).exclude(
                    student__in=self.students
                ),
                ("reason",),
            ),
            (
                RecordsRequest.objects.filter(organisation=group.organisation_id).exclude(
                    matches__student__in=self.students
                ),
                ("reason",),
            ),
        ]
        concerns = Concern.objects.filter(Q(students__in=self.others) | Q(session__group=group))
        private += [
            (concerns.distinct(), ("versions", "quoted", "cleared")),
            (ConcernStep.objects.filter(concern__in=concerns), ("note",)),
        ]
        if group.is_therapy:
            yield from self._in_signed_notes()
            drafts = Note.objects.filter(visit__client__student__in=self.others, signed_at=None)
            private += [
                (drafts, ("observed", "assessment", "plan")),
                (Client.objects.filter(student__in=self.others), ("access_needs", "avoid")),
                (Terms.objects.filter(goal__client__student__in=self.others), ("label", "wording")),
            ]
        for rows, fields in private:
            for row in rows:
                for field in fields:
                    yield from self._in(row, field, "", [], private=True)

    def _in_signed_notes(self) -> Iterator[Mention]:
        """Only a whole name. Any member's was put to the therapist, and a part may be a word."""
        names = every_name(self.students)
        parts = {part for name in names for part in re.split(r"[\s-]+", name)}
        finder = Finder(names, but={*parts, *every_name(self.others)})
        change = partial(finder.replace, instead=_("[name]"))
        notes = Note.objects.filter(visit__client__student__in=self.others).exclude(signed_at=None)
        addenda = Addendum.objects.filter(note__in=notes)
        for rows, fields in (
            (notes, ["signed", "quotes", "observed", "assessment", "plan"]),
            (addenda, ["text"]),
        ):
            for row in rows:
                values = [getattr(row, field) for field in fields]
                if _changed(values, change) != values:
                    save = partial(_rewrite, row, fields, change)
                    yield self._mention(f"signed:{row.pk}", "", "", True, [], save)

    def _in_session(self, session: Session) -> Iterator[Mention]:
        where, ids = (
            f"{self.group} · {self.group.organisation.day_of(session.held_at)}",
            [session.pk],
        )
        for entry in authors.typed_lines(session):
            if entry.pk not in self.own_lines and self.loose.found_in(
                " ".join(entry.words.values())
            ):
                yield from self._in(entry, "words", where, ids, private=not _shows(entry))
        answers = Answer.objects.filter(prompt__debrief__session=session)
        answers = answers.exclude(participant__student__in=self.students)
        attributed = set(answers.attributed().values_list("pk", flat=True))
        for answer in answers.exclude(prompt__kind__in=kinds.PICKED).order_by("pk"):
            yield from self._in(answer, "values", where, ids, private=answer.pk not in attributed)
            yield from self._in(answer, "last_clean", where, ids, private=True)
        for revision in Revision.objects.filter(session=session).defer("content"):
            for field in ("title", "note", "comment"):
                yield from self._in(revision, field, where, [])
        lesson = session.lesson
        about = f"{session.title} · {lesson.lead if lesson.lead != LEAD else ''}".strip(" ·")
        if self._finder(self.group.is_therapy).found_in(about):
            remove = partial(self._rename_lead, session)
            yield self._mention(f"lesson:{session.pk}", where, about, False, ids, remove)

    def _in(
        self, row: Model, field: str, where: str, sessions: list[UUID], *, private: bool = False
    ) -> Iterator[Mention]:
        value, finder = getattr(row, field), self._finder(private or self.group.is_therapy)
        mask = partial(finder.replace, instead=_("[name]"))
        change = Peers(finder, finder, "").mask_goal if isinstance(row, Terms) else mask
        parts = value.values() if isinstance(value, dict) else value
        text = value if isinstance(value, str) else " · ".join(parts)
        if finder.found_in(text) and _changed(value, change) != value:
            save = partial(_rewrite, row, [field], change)
            key = f"{row._meta.model_name}:{row.pk}:{field}"
            yield self._mention(key, where, text, private, sessions, save)

    def _mention(
        self,
        key: str,
        where: str,
        text: str,
        private: bool,
        sessions: list[UUID],
        remove: Callable[[], object],
    ) -> Mention:
        if private or self.group.is_therapy:
            return Mention(key, "", "", True, True, sessions, remove)
        return Mention(key, where, text, False, bool(self.sure.found_in(text)), sessions, remove)

    def _finder(self, unseen: bool) -> Finder:
        """Where nobody can check the result, a name that a classmate shares is left."""
        return self.sure if unseen else self.loose

    def _rename_lead(self, session: Session) -> None:
        finder = self._finder(self.group.is_therapy)

        def change(text: str) -> str:
            return text if _ID.fullmatch(text) else finder.replace(text, _("[name]"))

        session.use(reworded(session.lesson, change))
        session.save(update_fields=["copy", "title"])
        session.meetings.update(title=session.title)
        for debrief in Debrief.objects.filter(session=session):  # its questions use the name too
            _rewrite(debrief, ["redirect"], change)
            for phase in debrief.phases.all():
                _rewrite(phase, ["title", "script", "follow_ups"], change)
            for prompt in debrief.prompts.all():
                _rewrite(prompt, ["text", "choices", "wordings", "samples"], change)


def _shows(entry: Entry) -> bool:
    """A line that was hidden, caught or undone is no more an admin's to read than a reviewer's."""
    table = store.read(TableRef.of(entry.table))
    return not entry.move or (entry.number in table.words and entry.number not in table.hidden)


def _rewrite(row: Model, fields: list[str], change: Callable[[str], str]) -> None:
    row.refresh_from_db(fields=fields)
    for field in fields:
        value, limit = _changed(getattr(row, field), change), row._meta.get_field(field).max_length  # type: ignore[union-attr]
        setattr(row, field, value[:limit] if limit else value)
    row.save(update_fields=fields)


def _changed(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _changed(each, change) for key, each in value.items()}
    return change(value) if isinstance(value, str) else [_changed(each, change) for each in value]
