"""The session report: a one-page summary, then the debrief, participation and the transcript."""

from collections import Counter
from collections.abc import Iterator, Sequence
from uuid import UUID

from django.utils.formats import date_format
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec.structs import replace

from debrief import kinds
from debrief.moments.shapes import Passage, Quote
from debrief.reports import unnaming
from debrief.reports.building import Report, build_report
from debrief.reports.document import (
    Block,
    Chart,
    Document,
    Figures,
    Grid,
    Heading,
    NewPage,
    Quotes,
    Text,
)
from debrief.reports.sheets import session_sheets
from debrief.tallying import caveats, describe_mean, uncharted_hands
from debrief.views import PLAIN, AnswerView, Asking, Bar, PromptView
from sessions_app.access import get_session
from sessions_app.actors import Actor

# So that the summary keeps to its page, whatever was typed.
SUMMARY_MOMENTS, SUMMARY_QUOTES, SUMMARY_STEPS, SUMMARY_CHARACTERS = 2, 3, 4, 110


def report_for(actor: Actor, session_id: UUID, *, named: bool = True) -> Report:
    report = build_report(actor, session_id)
    if named:
        return report
    session = get_session(actor, session_id)
    mask = unnaming.mask_for(session.group)
    return unnaming.without_names(report, session, mask)


def session_document(report: Report) -> Document:
    blocks = [*_summary(report), NewPage(), *_debrief(report), *_people(report)]
    blocks += [NewPage(), *_game(report)]
    return Document(
        kind=f"{_('Session report')} · {report.game}",
        title=report.title,
        byline=byline(report),
        author=report.facilitator,
        day=report.held_at.date(),
        footer=privacy_notice(report.named),
        blocks=blocks,
        sheets=session_sheets(report),
        data=report,
    )


def byline(report: Report) -> str:
    starts = [each.starts_at for each in report.meetings] or [report.held_at]
    when = _(" and ").join(date_format(each, "l j F Y, H:i") for each in starts)
    return f"{report.group} · {when} · {report.facilitator}, {report.organisation}"


def privacy_notice(named: bool) -> str:
    if named:
        return _("Holds students’ words. Keep it private.")
    return _("Names removed. Students may still be recognised, so keep it private.")


def withheld_notice(count: int) -> str:
    sentence = ngettext(
        "%d line or answer was withheld, and is left out of this report.",
        "%d lines or answers were withheld, and are left out of this report.",
        count,
    )
    return sentence % count


def shortened(text: str, length: int = SUMMARY_CHARACTERS) -> str:
    return Truncator(" ".join(text.split())).chars(length)


def excerpt(quotes: Sequence[Quote]) -> Quotes:
    shown = [*quotes[:1], *quotes[1:][-SUMMARY_QUOTES:]]
    return Quotes([replace(quote, text=shortened(quote.text)) for quote in shown])


def _summary(report: Report) -> Iterator[Block]:
    yield Text(report.summary)
    yield Text(_("Skills: %s") % ", ".join(report.skills), "quiet")
    if not report.finished:
        yield Text(_("The session had not ended when this was made."), "strong")
    if report.voided:
        yield Text(_("This session was voided, and counts in no totals."), "strong")
    yield Figures([*report.figures[:3], *report.comfort])
    played = ", ".join(f"{figure.label}: {figure.value}" for figure in report.figures[3:])
    notes = [played, _("Comfort is Aside’s own single question, and is not a validated measure")]
    if absent := [person.name for person in report.people if not person.present]:
        notes.insert(0, shortened(_("Absent: %s") % ", ".join(absent), 200))
    yield Text(". ".join(notes) + ".", "quiet")
    if report.withheld:
        yield Text(withheld_notice(report.withheld), "quiet")
    # Each table's best first, so that one table does not fill the page.
    ranked = sorted(
        ((rank, t.number, moment) for t in report.tables for rank, moment in enumerate(t.moments)),
        key=lambda found: found[:2],
    )
    if ranked:
        yield Heading(_("Key moments"))
    for _rank, number, moment in _varied(ranked)[:SUMMARY_MOMENTS]:
        yield Heading(_at_table(report, number, moment.title), 2)
        yield excerpt(moment.quotes)
    yield Heading(_("Next steps"))
    tries = Counter(shortened(text).rstrip(".") for text in report.tries)
    if tries:
        yield Chart(_("Things to try"), [Bar(*each) for each in tries.most_common(SUMMARY_STEPS)])
    else:
        yield Text(_("Nobody has written down a thing to try."), "quiet")
    if (more := len(tries) - SUMMARY_STEPS) > 0:
        sentence = ngettext(
            "There is %d more, under “The debrief”.",
            "There are %d more, under “The debrief”.",
            more,
        )
        yield Text(sentence % more, "quiet")


def _varied(ranked: list[tuple[int, int, Passage]]) -> list[tuple[int, int, Passage]]:
    return list({found[2].title: found for found in reversed(ranked)}.values())[::-1]


def _at_table(report: Report, number: int, title: str) -> str:
    return f"{_('Table %d') % number} · {title}" if len(report.tables) > 1 else title


def _debrief(report: Report) -> Iterator[Block]:
    yield Heading(_("The debrief"))
    yield Text(_("Framework: %s") % report.framework, "quiet")
    if lobby := [prompt for prompt in report.lobby if prompt.count]:
        yield Heading(_("Before play"), 2)
    for prompt in lobby:
        yield from _prompt(report, prompt)
    for phase in report.phases:
        yield Heading(phase.title, 2)
        for prompt in phase.prompts:
            yield from _prompt(report, prompt)
    if not report.phases:
        yield Text(_("The debrief has not been held."))


def _prompt(report: Report, prompt: PromptView) -> Iterator[Block]:
    """The room's question and the totals, and then each other asking above its own answers."""
    alone = len(report.tables) == 1
    first = prompt.at(None) if alone else prompt.asking(PLAIN)
    answers = prompt.answers if prompt.kind in kinds.SCALES else prompt.given

    def under(asking: Asking) -> Iterator[Block]:
        if asking.quotes:
            yield Quotes([quote for quote in asking.quotes if alone or quote.kind != "scene"])
        elif asking.moment:
            yield Text(_("The words that this question quoted are withheld."), "quiet")
        if bars := uncharted_hands(prompt).get(asking.key):
            hands = " · ".join(f"{bar.label}: {bar.count}" for bar in bars)
            yield Text(_("A show of hands, not in the totals. %s") % hands, "quiet")
        yield from _answers(
            report, prompt, [answer for answer in answers if answer.asked == asking.key]
        )

    yield Text(first.text, "strong")
    if counted := any(bar.count for bar in prompt.tally):
        yield Chart(prompt.common, prompt.tally)
    if prompt.mean is not None:
        yield Text(describe_mean(prompt), "quiet")
    if counted:
        yield from (Text(caveat, "quiet") for caveat in caveats(prompt))
    yield from under(first)
    others = [each for each in (*prompt.askings, *prompt.earlier) if each.key != first.key]
    for asking in sorted(others, key=lambda each: each.table):
        text = _("Asked earlier: %s") % asking.text if asking in prompt.earlier else asking.text
        yield Text(_at_table(report, asking.table, text), "lead")
        yield from under(asking)
    pooled = [answer for answer in answers if answer.asked is None]
    for question in dict.fromkeys(answer.question for answer in pooled):
        yield Text(f"{_('Unnamed answers')} · {question}", "lead")
        yield from _answers(report, prompt, [each for each in pooled if each.question == question])
    if prompt.unshown:
        yield Text(_why_unshown(prompt), "quiet")
    elif not (prompt.given or counted or prompt.kind == kinds.Kind.ALOUD):
        yield Text(_("There are no answers to show."), "quiet")


def _why_unshown(prompt: PromptView) -> str:
    if not prompt.collected:
        return _("Unnamed answers are still to be collected.")
    sentence = _(
        "Unnamed answers not shown: %d. They are shown only when three or more students write."
    )
    return sentence % prompt.unshown


def _answers(report: Report, prompt: PromptView, answers: Sequence[AnswerView]) -> Iterator[Block]:
    def author(answer: AnswerView) -> str:
        day = report.day_of(answer) if len(report.meetings) > 1 else None
        notes = [_("scribed")] * answer.scribed + ([date_format(day, "j M")] if day else [])
        return f"{answer.author} ({', '.join(notes)})" if notes else answer.author

    rows = [(author(answer), answer.text or _("(blank)")) for answer in answers]
    if rows and prompt.kind in kinds.TALLIED:
        yield Text(" · ".join(f"{author}: {text}" for author, text in rows), "quiet")
    elif rows:
        yield Grid(rows)


def _people(report: Report) -> Iterator[Block]:
    yield Heading(_("Who took part"))
    yield Text(
        _("These counts are not scores. Talking and listening leave no trace here."), "quiet"
    )
    columns = [_("Name"), _("Table"), _("Part"), _("Attendance"), _("Moves"), _("Answers")]
    rows = [(p.name, p.table, p.roles, p.attendance, p.moves, p.answers) for p in report.people]
    yield Grid(rows, columns)
    for table in report.tables:
        title = _at_table(report, table.number, _("Moves made"))
        if bars := [Bar(p.name, p.moves) for p in report.people if p.table == table.number]:
            yield Heading(title, 2)
            yield Chart(title, bars)


def _game(report: Report) -> Iterator[Block]:
    yield Heading(_("The game"))
    yield Text(report.fiction_notice, "quiet")
    for table in report.tables:
        for passage in table.transcript:
            yield Heading(_at_table(report, table.number, passage.title), 2)
            yield Quotes(passage.quotes) if passage.quotes else Text(_("Withheld."), "quiet")
    if not any(table.transcript for table in report.tables):
        yield Text(_("No scenes were played."))
