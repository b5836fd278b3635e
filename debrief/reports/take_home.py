"""A page for each student who was there, with their own words and no classmate's name."""

from collections.abc import Iterator
from uuid import UUID

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from debrief.kinds import SCALES, Kind
from debrief.reports import unnaming
from debrief.reports.building import Person, Report, build_report
from debrief.reports.document import Block, Document, Heading, NewPage, Text
from debrief.reports.session import excerpt, shortened
from people.models import Staff
from sessions_app.access import get_session
from sessions_app.naming import every_name

MOST_ANSWERS, QUESTION_CHARACTERS, ANSWER_CHARACTERS = 4, 170, 320


def take_home_document(actor: Staff, session_id: UUID) -> Document:
    report, session = build_report(actor, session_id), get_session(actor, session_id)
    names = every_name(unnaming.everyone_in(session.group))
    student_of = {each.pk: each.student for each in session.participants.select_related("student")}
    contact = session.group.organisation.help_contact or _("Ask your facilitator.")
    blocks: list[Block] = []
    for person in report.people:
        if person.present:
            mask = unnaming.mask_for(names, but=every_name([student_of[person.participant]]))
            blocks += [NewPage(), Heading(person.name), *_page(report, person, mask)]
            blocks.append(Text(f"{_('Need to talk to someone?')} {contact}", "quiet"))
    return Document(
        kind=_("Take-home sheets"),
        title="",
        byline="",
        author=report.facilitator,
        day=report.held_at.date(),
        footer=_("This page is yours. You choose who sees it."),
        blocks=blocks[1:],
        sheets=[],
        data=None,
    )


def _page(report: Report, person: Person, mask: unnaming.Mask) -> Iterator[Block]:
    yield Text(f"{report.title} · {date_format(report.held_at, 'j F Y')}", "strong")
    yield Text(report.summary)
    if person.roles:
        yield Text(_("You played %s. That was a part, and it isn’t you.") % mask(person.roles))
    for table in report.tables:
        if table.number == person.table and table.moments:
            yield Heading(_("From your table’s story"), 2)
            yield excerpt(unnaming.masked(table.moments[0].quotes, mask, mask))
    own = [
        (prompt, mask(answer.text))
        for prompt in report.prompts
        for answer in sorted(
            prompt.given, key=lambda each: bool(each.participant)
        )  # their own last
        if answer.participant == person.participant
        or (answer.table == person.table and not answer.participant)
        or (prompt.kind == Kind.TRY and not (answer.participant or answer.table))
    ]
    thoughts = [each for each in own if each[0].kind not in (*SCALES, Kind.TRY, Kind.FOLLOW_UP)]
    if thoughts:
        yield Heading(_("What you said in the debrief"), 2)
    for prompt, text in thoughts[-MOST_ANSWERS:]:
        yield Text(shortened(prompt.text, QUESTION_CHARACTERS), "quiet")
        yield Text(shortened(text.replace("\n", " / "), ANSWER_CHARACTERS))
    yield Heading(_("One thing to try"), 2)
    tries = [shortened(text, ANSWER_CHARACTERS) for prompt, text in own if prompt.kind == Kind.TRY]
    yield Text(tries[-1], "strong") if tries else Text("_" * 39)
    yield Text(
        _(
            "When a thought feels certain, ask what the facts are, and what you’d say to a "
            "friend. Some worries are accurate: if it’s real, get help."
        )
    )
