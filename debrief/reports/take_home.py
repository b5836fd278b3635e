"""A page for each student who was there. It has their own words and the scenario's, and no more."""

from collections import defaultdict
from collections.abc import Iterator
from uuid import UUID

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from debrief.asking import with_questions
from debrief.kinds import SCALES, Kind
from debrief.models import Answer
from debrief.moments.shapes import Quote
from debrief.reports import unnaming
from debrief.reports.building import Person, Report, build_report
from debrief.reports.document import Block, Document, Heading, NewPage, Text
from debrief.reports.session import shortened
from people.masking.finder import Finder
from people.masking.masks import Mask
from people.models import Staff
from sessions_app.access import get_session
from sessions_app.content.personalising import LEAD, texts_of
from sessions_app.log import authors
from sessions_app.models import Participant, Session

MOST_LINES, MOST_ANSWERS, QUESTION_CHARACTERS, ANSWER_CHARACTERS = 2, 4, 240, 320


def take_home_document(actor: Staff, session_id: UUID) -> Document:
    return take_home(actor, session_id)[0]


def take_home(actor: Staff, session_id: UUID) -> tuple[Document, list[Mask]]:
    """With each sheet's mask, which lists the words that may be a classmate's name."""
    report, session = build_report(actor, session_id), get_session(actor, session_id)
    group, own_lines = session.group, _own_lines(session, report)
    everyone = list(unnaming.not_to_be_named(group))
    listed = session.participants.select_related("student", "table").prefetch_related("seats")
    participants = {each.pk: each for each in listed}
    contact = session.group.organisation.help_contact or _("Ask your facilitator.")
    answers = Answer.objects.attributed().filter(participant__session=session)
    questions = {answer.pk: question for answer, question in with_questions(answers)}
    blocks: list[Block] = []
    masks, for_group = [], unnaming.mask_for(group)
    ready_made = session.lesson.lead == LEAD and not unnaming.has_own_wording(session)
    for person in report.people:
        if person.present:
            row = participants[person.participant]
            others = (each.every_name for each in everyone if each != row.student)
            finder = Finder(others, but=[row.student.every_name])
            mask = for_group.for_student(row.student_id, finder)
            masks.append(mask)
            worded = str if ready_made else unnaming.for_wording(report, session, mask)
            title = f"{worded(report.title)} · {date_format(report.held_at, 'j F Y')}"
            blocks += [NewPage(), Heading(person.name), Text(title, "strong")]
            blocks.append(Text(worded(report.summary)))
            blocks += _story(session, report, row, own_lines[row.pk], mask)
            blocks += _debrief(report, person, questions, mask, worded)
            blocks.append(Text(f"{_('Need to talk to someone?')} {contact}", "quiet"))
    document = Document(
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
    return document, masks


def _own_lines(session: Session, report: Report) -> dict[int, list[Quote]]:
    """Those that each student typed for their own part, and that the report shows."""
    typists = {
        (entry.table.number, entry.number): entry.participant_id
        for entry, who in authors.speakers(session, authors.typed_lines(session))
        if who == {entry.participant_id}
    }
    found = defaultdict(list)
    for table in report.tables:
        for quote in (quote for passage in table.transcript for quote in passage.quotes):
            typist = typists.get((table.number, quote.line or 0))
            if typist and quote.kind in ("thought", "outcome"):
                found[typist].append(quote)
    return found


def _story(
    session: Session, report: Report, person: Participant, own: list[Quote], mask: Mask
) -> Iterator[Block]:
    # The lesson's names for the parts, since a classmate may have typed the table's.
    names, written = session.lesson.names, texts_of(session.lesson.scenario)
    if parts := dict.fromkeys(names[role] for spell in person.spells() for role in spell[1]):
        yield Text(_("You played %s. That was a part, and it isn’t you.") % mask(", ".join(parts)))
    scenes = (
        quote.text
        for table in report.tables
        if person.table and table.number == person.table.number
        for passage in table.transcript
        for quote in passage.quotes
        if quote.kind == "scene" and quote.text and quote.text in written
    )
    if own:
        yield Heading(_("What you wrote in the game"), 2)
        yield from (Text(shortened(mask(quote.text))) for quote in own[-MOST_LINES:])
    elif scene := next(scenes, None):
        yield Heading(_("From the story"), 2)
        yield Text(shortened(mask(scene), ANSWER_CHARACTERS))


def _debrief(
    report: Report, person: Person, questions: dict[UUID, str], mask: Mask, worded: unnaming.Change
) -> Iterator[Block]:
    own = [
        (prompt.kind, worded(questions[answer.id]), mask(answer.text))
        for prompt in report.prompts
        for answer in prompt.given
        if answer.participant == person.participant and answer.id in questions
    ]
    thoughts = [each for each in own if each[0] not in (*SCALES, Kind.TRY, Kind.FOLLOW_UP)]
    if thoughts:
        yield Heading(_("What you said in the debrief"), 2)
    if len(thoughts) > MOST_ANSWERS:
        sentence = _("These are the last %(shown)d of your %(count)d answers.")
        yield Text(sentence % {"shown": MOST_ANSWERS, "count": len(thoughts)}, "quiet")
    for _kind, question, text in thoughts[-MOST_ANSWERS:]:
        yield Text(shortened(question, QUESTION_CHARACTERS), "quiet")
        yield Text(shortened(text.replace("\n", " / "), ANSWER_CHARACTERS))
    yield Heading(_("One thing to try"), 2)
    tries = [shortened(text, ANSWER_CHARACTERS) for kind, _asked, text in own if kind == Kind.TRY]
    yield Text(tries[-1], "strong") if tries else Text("_" * 39)
    yield Text(
        _(
            "When a thought feels certain, ask what the facts are, and what you’d say to a "
            "friend. Some worries are accurate: if it’s real, get help."
        )
    )
