"""Everything typed in a session, for its facilitator to skim, since screening misses things."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal
from uuid import UUID

from django.utils.translation import gettext as _
from msgspec import Struct

from debrief import kinds, reading
from debrief.views import PromptView
from people.models import Action, Staff
from sessions_app import auditing
from sessions_app.access import run_session
from sessions_app.concerns import checks, intake
from sessions_app.content.personalising import texts_of
from sessions_app.log import authors, skimming, store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import LIVE, Concern, Entry, Session, Stage

State = Literal["showing", "hidden", "caught", "undone"]


class Typed(Struct, frozen=True):
    """A line of a table's log, or else an answer."""

    who: str
    text: str
    state: State
    version: str  # send it to bring them back, and that is refused if they have changed
    part: str = ""
    table: int | None = None
    line: int | None = None
    answer: UUID | None = None
    concern: UUID | None = None


class Section(Struct, frozen=True):
    """A table or a question. `unshown` counts unnamed answers that are uncollected, or too few."""

    title: str
    typed: list[Typed]
    unshown: int = 0
    collected: bool = True


def everything_typed(actor: Staff, session_id: UUID) -> list[Section]:
    session = run_session(actor, session_id, *LIVE, Stage.ENDED, lock=False)
    auditing.record(actor, Action.SESSION_READ, session)
    if session.words_unread:  # first, so that an answer which arrives meanwhile sets it again
        Session.objects.filter(pk=session_id).update(words_unread=False)
    raised = session.concerns.exclude(kind=Concern.Kind.ASKED).select_related("session__group")
    concerns = {concern.answer or (concern.table, concern.line): concern for concern in raised}
    ids: dict[object, UUID] = {where: concern.pk for where, concern in concerns.items()}
    sections = [*_tables(session, ids), *_questions(session, ids)]
    on_the_page = {each.concern for section in sections for each in section.typed}
    for concern in concerns.values():
        if concern.pk in on_the_page:
            intake.record(actor, Action.CONCERN_READ, concern)
    return [section for section in sections if section.typed or section.unshown]


def _tables(session: Session, concerns: dict[object, UUID]) -> Iterator[Section]:
    names, ready_made = (
        dict(session.participants.values_list("pk", "name")),
        texts_of(session.lesson),
    )
    entries = (
        Entry.objects.filter(table__session=session)
        .exclude(words={})
        .select_related("table", "staff")
    )
    by_table = defaultdict(list)
    for entry, who in authors.speakers(session, entries):
        by_table[entry.table].append((entry, who))
    for row in sorted(by_table, key=lambda each: each.number):
        table, undone = store.read(TableRef.of(row)), skimming.withdrawn_at(row).undone
        typed = [
            Typed(
                _(" or ").join(sorted(names[pk] for pk in who if pk in names))
                or (entry.staff.name if entry.staff else ""),
                " · ".join(entry.words.values()),
                "undone" if entry.number in undone else _state(table, entry.number),
                checks.version_of(entry.words.values()),
                session.lesson.names.get(entry.seat, ""),
                row.number,
                entry.number,
                concern=concerns.get((row.number, entry.number)),
            )
            for entry, who in by_table[row]
            if entry.number not in table.erased
            and (entry.number in table.hidden or set(entry.words.values()).difference(ready_made))
        ]
        yield Section(_("Table %d") % row.number, typed)


def _state(table: Snapshot, line: int) -> State:
    return "caught" if line in table.caught else "hidden" if line in table.hidden else "showing"


def _questions(session: Session, concerns: dict[object, UUID]) -> Iterator[Section]:
    by_prompt = defaultdict(list)
    for row in reading.responses(session).written:
        by_prompt[row.prompt].append(row)
    for prompt in reading.outline(session).prompts:
        rows = [row for row in by_prompt[prompt.id] if row.values]
        readable = reading.readable(prompt, rows)
        by_question = defaultdict(list)
        for row, view in readable:
            if _was_typed(prompt, row.values) or not row.showing:
                typed = Typed(
                    view.author,
                    view.text,
                    "caught" if row.caught else "hidden" if row.hidden else "showing",
                    checks.version_of(row.values),
                    _("scribed") if view.scribed else "",
                    answer=row.id,
                    concern=concerns.get(row.id),
                )
                by_question[view.question].append(typed)
        unshown = 0 if prompt.kind in kinds.PICKED else len(rows) - len(readable)
        heading = prompt.at(None).text if len(prompt.askings) == 1 else prompt.text
        yield Section(heading, by_question.pop(heading, []), unshown, prompt.collected)
        yield from (Section(*each) for each in by_question.items())


def _was_typed(prompt: PromptView, values: list[str]) -> bool:
    return prompt.kind not in kinds.PICKED and not set(values) <= set(prompt.choices)
