"""A pinned report as it may be read today. The stored one is untouched, as hiding can be undone."""

import re
from collections.abc import Collection
from uuid import UUID

import msgspec
from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief import unnamed
from debrief.models import Answer, Revision
from debrief.moments.shapes import Passage, without
from debrief.reports import unnaming
from debrief.reports.building import Report, TableReport
from debrief.reports.document import Document, Text
from debrief.reports.packing import unpack
from debrief.reports.session import session_document
from debrief.views import PromptView, key_of
from games.contract import SEAT_NAME
from sessions_app.content.personalising import texts_of
from sessions_app.log import skimming, store
from sessions_app.models import Session


def readable(revision: Revision) -> Document | None:
    """None if an erasure has overridden it."""
    if not revision.content:
        return None
    document = unpack(revision.content)
    pinned = msgspec.convert(document.data, Report)
    report = _redacted(pinned, revision.session)
    if report == pinned:
        return document
    document = session_document(_with_questions(report))
    notice = Text(_("Some words have been withheld since this was submitted."), "quiet")
    return replace(document, blocks=[notice, *document.blocks], data=msgspec.to_builtins(report))


def _redacted(report: Report, session: Session) -> Report:
    hidden = {table.number: skimming.withdrawn_at(table).hidden for table in session.tables.all()}
    for table in report.tables:
        hidden[table.number] -= {line.number for line in table.log if line.hidden or not line.text}
    rows = Answer.objects.filter(prompt__debrief__session=session, hidden=True)
    answers = set(rows.values_list("pk", flat=True))
    gone = sum(answer.id in answers for prompt in report.prompts for answer in prompt.given)
    gone += sum(line.number in hidden[t.number] for t in report.tables for line in t.log)
    report = replace(
        report,
        tables=[_table(table, hidden[table.number]) for table in report.tables],
        lobby=[_prompt(prompt, hidden, answers) for prompt in report.lobby],
        phases=[
            replace(phase, prompts=[_prompt(prompt, hidden, answers) for prompt in phase.prompts])
            for phase in report.phases
        ],
        withheld=report.withheld + gone,
    )
    return _without_character_names(report, session, hidden) if any(hidden.values()) else report


def _table(table: TableReport, lines: Collection[int]) -> TableReport:
    return replace(
        table,
        moments=[each for each in table.moments if without(each.quotes, lines) == each.quotes],
        transcript=[Passage(each.title, without(each.quotes, lines)) for each in table.transcript],
        log=[
            replace(line, text=_("(hidden)"), hidden=True) if line.number in lines else line
            for line in table.log
        ],
    )


def _prompt(prompt: PromptView, lines: dict[int, set[int]], hidden: set[UUID]) -> PromptView:
    answers = prompt.answers
    if prompt.unnamed and not prompt.traceable:  # it may have been pinned with a name, or too few
        enough = sum(answer.unnamed for answer in answers) >= unnamed.CROWD
        answers = [a for a in answers if not a.participant and (enough or not a.unnamed)]
        if answers != prompt.answers:
            prompt = replace(prompt, tally=[], mean=None)
    return replace(
        prompt,
        answers=[answer for answer in answers if answer.id not in hidden],
        askings=[replace(a, quotes=without(a.quotes, lines[a.table])) for a in prompt.askings],
        earlier=[
            replace(a, quotes=without(a.quotes, lines.get(a.table, ()))) for a in prompt.earlier
        ],
    )


def _with_questions(report: Report) -> Report:
    """Up to version 0.2, an answer was pinned with no question, and read under its table's."""

    def filled(prompt: PromptView) -> PromptView:
        if prompt.common:
            return prompt
        askings = [replace(a, key=key_of(a.table, a.moment or "")) for a in prompt.askings]
        unshown = 0 if prompt.given or not prompt.unnamed else prompt.count
        prompt = replace(prompt, askings=askings, common=prompt.text, unshown=unshown)
        answers = []
        for answer in prompt.answers:
            asking = prompt.at(answer.table or (None if len(report.tables) == 1 else 0))
            answers.append(replace(answer, question=asking.text, asked=asking.key))
        return replace(prompt, answers=answers)

    phases = [replace(phase, prompts=[*map(filled, phase.prompts)]) for phase in report.phases]
    return replace(report, lobby=[*map(filled, report.lobby)], phases=phases)


def _without_character_names(
    report: Report, session: Session, lines: dict[int, set[int]]
) -> Report:
    """A name that a student gave their character is all over a report, not only on its line."""
    names = set[str]()
    for table in session.tables.all():
        names.update(
            store.entry_at(table.pk, n).words.get(SEAT_NAME, "") for n in lines[table.number]
        )
    if not (names := names - {"", *texts_of(session.lesson)}):
        return report
    pattern = re.compile("|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in names))

    def mask(text: str) -> str:
        return pattern.sub(_("(hidden)"), text)

    return unnaming.masked(report, str, mask)
