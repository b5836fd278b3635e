"""Every kind of text in which someone may have written a student's name, and who may read it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from django.db.models import Model, Q
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from debrief import kinds, reading
from debrief.models import Answer, Debrief, OwnFramework, Phase, Prompt, Revision
from debrief.reports import unnaming
from debrief.reports.packing import unpack
from people.masking.finder import Finder, replaced
from people.models import Group, Notice, Staff, Student
from records.models import Addendum, Client, Disclosure, FollowUp, Note, RecordsRequest, Terms
from sessions_app.content.personalising import LEAD, reworded, texts_of
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Concern, ConcernStep, Entry, Meeting, OwnScenario, Session
from sessions_app.models.content import lesson_named

Change = Callable[[str], str]
_ID = re.compile(r"[a-z0-9_-]+")
_QUESTION_FIELDS = ("text", "choices", "wordings", "samples")


class Setting(NamedTuple):
    where: str
    reader: Staff | None  # or else the admins
    groups: Sequence[Group] = ()  # whose members its writer knew
    in_class: bool = False  # where a whole class could read it
    sessions: Sequence[Session] = ()  # whose reports show it
    story: str = ""  # the lesson whose characters it may speak of
    signed: bool = False
    unreadable: bool = False  # even by its reader
    ready_made: bool = False  # wording that is Aside's, which nobody should be asked about


class Source(NamedTuple):
    model: Any
    fields: tuple[str, ...]
    organisation: str  # the way from a row to it
    setting: Callable[[Any], Setting]
    own: str = ""  # the way to the student with whom a row is erased anyway
    only: Q = Q()
    by_students: bool = False
    read: Callable[[Any], Iterable[str]] | None = None
    write: Callable[[Any, Change], None] | None = None

    def texts(self, row: Any) -> Iterable[str]:
        return self.read(row) if self.read else leaves([getattr(row, f) for f in self.fields])

    def rewrite(self, row: Model, change: Change) -> None:
        if self.write:
            self.write(row, change)
        else:
            _rewrite(row, self.fields, change)


def leaves(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from leaves(each)


def _changed(value: Any, change: Change, keys: Change = str) -> Any:
    if isinstance(value, dict):
        return {keys(key): _changed(each, change, keys) for key, each in value.items()}
    if isinstance(value, list):
        return [_changed(each, change, keys) for each in value]
    return change(value) if isinstance(value, str) else value


def _rewrite(row: Model, fields: Sequence[str], change: Change) -> None:
    for field in fields:
        value, limit = _changed(getattr(row, field), change), row._meta.get_field(field).max_length  # type: ignore[union-attr]
        setattr(row, field, value[:limit] if limit else value)
    row.save(update_fields=fields)


def _of_group(group: Group) -> Setting:
    sessions = list(group.sessions.all())
    return Setting(group.name, group.facilitator, [group], not group.is_therapy, sessions)


def _of_session(session: Session, *, showing: bool = True) -> Setting:
    group = session.group
    where = f"{group} · {date_format(group.organisation.day_of(session.held_at), 'j M Y')}"
    in_class = showing and not group.is_therapy
    return Setting(where, group.facilitator, [group], in_class, [session], session.copy_id)


def _of_wording(session: Session) -> Setting:
    return _of_session(session)._replace(ready_made=not unnaming.has_own_wording(session))


def _of_line(entry: Entry) -> Setting:
    """A line that was hidden, caught or undone is no more an admin's to read than a reviewer's."""
    table = store.read(TableRef.of(entry.table))
    showing = not entry.move or (entry.number in table.words and entry.number not in table.hidden)
    return _of_session(entry.table.session, showing=showing)


def _of_answer(answer: Answer) -> Setting:
    session = answer.prompt.debrief.session
    if Answer.objects.attributed().filter(pk=answer.pk).exists():
        return _of_session(session)
    prompt = next(each for each in reading.outline(session).prompts if each.id == answer.prompt_id)
    rows = [row for row in reading.responses(session).written if row.prompt == prompt.id]
    readable = any(row.id == answer.pk for row, _view in reading.readable(prompt, rows))
    return _of_session(session, showing=False)._replace(unreadable=not readable)


def _of_withdrawn_answer(answer: Answer) -> Setting:
    return _of_answer(answer)._replace(in_class=False)


def _of_meeting(meeting: Meeting) -> Setting:
    group = meeting.group
    day = date_format(group.organisation.day_of(meeting.starts_at), "j M Y")
    return Setting(f"{group} · {day}", group.facilitator, [group])


def _about(what: str, reader: Staff, students: Iterable[Student]) -> Setting:
    return Setting(what, reader, list(Group.objects.ever_with(list(students))))


def _of_client(client: Client) -> Setting:
    return _about(_("%s’s file") % client, client.therapist, [client.student])


def _of_note(note: Note) -> Setting:
    return _of_client(note.visit.client)._replace(signed=bool(note.signed_at))


def _of_concern(concern: Concern) -> Setting:
    groups = [concern.session.group] if concern.session else []
    found = _about(_("A concern"), concern.owner, concern.students.all())
    return found._replace(groups=groups or found.groups)


def _of_request(_row: object) -> Setting:
    return Setting(_("Another request"), None)


def _title_and_lead(session: Any) -> list[str]:
    lead = lesson_named(session.copy_id).lead
    return [session.title, *([lead] if lead != LEAD else [])]


def _rename(session: Session, change: Change) -> None:
    """The lead's name is all through the lesson and its questions."""
    title, lead = session.title, session.lesson.lead
    finder, renamed = Finder([(lead,)] if change(lead) != lead else []), change(lead)

    def everywhere(text: str) -> str:
        text = change(text) if text == title else text
        names = (found for found in finder.find(text) if text[found.start] == lead[0])
        return replaced(text, ((found, renamed) for found in names))

    _reword_lesson(session, everywhere)
    for debrief in Debrief.objects.filter(session=session):
        _rewrite(debrief, ["redirect"], everywhere)
        for phase in debrief.phases.all():
            _rewrite(phase, ["title", "script", "follow_ups"], everywhere)
        for prompt in debrief.prompts.all():
            _rewrite(prompt, _QUESTION_FIELDS, everywhere)


@lru_cache(maxsize=256)
def _story(copy_id: str) -> set[str]:
    return set(texts_of(lesson_named(copy_id).scenario))


def _sparing_ids(change: Change) -> Change:
    return lambda text: text if _ID.fullmatch(text) else change(text)


def _reword_lesson(session: Session, change: Change) -> None:
    session.use(reworded(session.lesson, _sparing_ids(change)))
    session.save(update_fields=["copy", "title"])
    session.meetings.update(title=session.title)


def _reword_own(own: OwnScenario | OwnFramework, change: Change) -> None:
    own.data = _changed(own.data, _sparing_ids(change), _sparing_ids(change))
    own.save(update_fields=["data"])


def _own(model: type[Model]) -> Source:
    return Source(
        model,
        ("data",),
        "owner__organisation",
        lambda own: Setting(_("“%s”, in your library") % own, own.owner),
        read=lambda own: (text for text in leaves(own.data) if not _ID.fullmatch(text)),
        write=_reword_own,
    )


def _packet(disclosure: Any) -> Iterable[str]:
    return leaves(msgspec.to_builtins(unpack(disclosure.content).blocks))


def _discard(disclosure: Disclosure, _change: Change) -> None:
    """A released packet is never altered."""
    Disclosure.objects.filter(pk=disclosure.pk).update(content=b"")


_SESSION, _CLIENT = "session__group__organisation", "client__therapist__organisation"
_ANSWERS = Source(
    Answer,
    ("values",),
    f"prompt__debrief__{_SESSION}",
    _of_answer,
    "participant__student",
    ~Q(prompt__kind__in=kinds.PICKED),
    by_students=True,
)
# A test fails when a model has a text field that is neither here nor said to hold no name.
SOURCES = {
    "group": Source(Group, ("name", "avoid"), "organisation", _of_group),
    "lead": Source(
        Session,
        ("title", "copy_id"),
        "group__organisation",
        lambda session: _of_session(session)._replace(story=""),
        read=_title_and_lead,
        write=_rename,
    ),
    "story": Source(
        Session,
        ("copy_id",),
        "group__organisation",
        lambda session: _of_wording(session)._replace(groups=(), story=""),
        read=lambda session: _story(session.copy_id),
        write=_reword_lesson,
    ),
    "question": Source(
        Prompt,
        _QUESTION_FIELDS,
        f"debrief__{_SESSION}",
        lambda prompt: _of_wording(prompt.debrief.session),
    ),
    "phase": Source(
        Phase,
        ("title", "script", "follow_ups"),
        f"debrief__{_SESSION}",
        lambda phase: _of_wording(phase.debrief.session),
    ),
    "line": Source(
        Entry, ("words",), f"table__{_SESSION}", _of_line, only=~Q(words={}), by_students=True
    ),
    "answer": _ANSWERS,
    "earlier answer": _ANSWERS._replace(fields=("last_clean",), setting=_of_withdrawn_answer),
    "review": Source(
        Revision,
        ("title", "note", "comment"),
        "organisation",
        lambda revision: _of_session(revision.session, showing=False)._replace(sessions=()),
    ),
    "paper": Source(Meeting, ("title",), "group__organisation", _of_meeting, only=Q(session=None)),
    "paragraph": Source(Meeting, ("summary",), "group__organisation", _of_meeting),
    "client": Source(
        Client, ("access_needs", "avoid"), "therapist__organisation", _of_client, "student"
    ),
    "goal": Source(
        Terms,
        ("label", "wording", "anchors"),
        f"goal__{_CLIENT}",
        lambda terms: _of_client(terms.goal.client),
        "goal__client__student",
    ),
    "note": Source(
        Note,
        ("signed", "quotes", "facts_before", "observed", "assessment", "plan"),
        f"visit__{_CLIENT}",
        _of_note,
        "visit__client__student",
        by_students=True,
    ),
    "addendum": Source(
        Addendum,
        ("text",),
        f"note__visit__{_CLIENT}",
        lambda addendum: _of_note(addendum.note),
        "note__visit__client__student",
    ),
    "follow-up": Source(
        FollowUp,
        ("text",),
        "owner__organisation",
        lambda each: _about(_("A follow-up on %s") % each.student, each.owner, [each.student]),
        "student",
    ),
    "concern": Source(
        Concern, ("versions", "quoted", "cleared"), "organisation", _of_concern, by_students=True
    ),
    "concern step": Source(
        ConcernStep,
        ("note",),
        "concern__organisation",
        lambda step: _of_concern(step.concern),
    ),
    "notice": Source(
        Notice,
        ("reason",),
        "staff__organisation",
        lambda _notice: Setting(_("A reason that an admin gave"), None),
        "student",
    ),
    "request": Source(
        RecordsRequest, ("name", "requester", "reason", "redactions"), "organisation", _of_request
    ),
    "recipient": Source(Disclosure, ("recipient",), "request__organisation", _of_request),
    "packet": Source(
        Disclosure,
        ("content",),
        "request__organisation",
        lambda each: Setting("", each.released_by, ready_made=True),
        only=~Q(content=b""),
        read=_packet,
        write=_discard,
    ),
    "scenario": _own(OwnScenario),
    "framework": _own(OwnFramework),
}
