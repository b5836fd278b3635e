"""A client's note, term report and service log, laid out for any format."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from uuid import UUID

from django.db.models.functions import Coalesce
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import replace

from debrief.reports.document import (
    Block,
    Cell,
    Document,
    Figure,
    Figures,
    Grid,
    Heading,
    NewPage,
    Sheet,
    Text,
)
from people import audit
from people.masking.masks import GOAL
from people.models import Action, Staff
from people.refusals import Refused
from records import drafting, measures, peers, signed, visits
from records.caseload import get_client
from records.drafting import Draft, Section
from records.graphing import graph
from records.measures import Result
from records.models import Measure, Note, Visit
from records.progress import Course, Point, courses, summary
from sessions_app.calendar import whole_days


class Measured(Struct):
    day: date
    absent: bool
    result: Result
    summary: str


class GoalProgress(Struct):
    id: UUID
    label: str
    criterion: str
    met_on: date | None
    points: list[Measured]


def note_sections(note: Note, draft: Draft | None = None) -> list[Section]:
    """The note, then its signature and addenda."""
    if note.signed_at:
        return signed.sections(note)
    draft = draft or drafting.draft_of(note, leaving=True)
    return [*draft.sections, Section("", [_("Draft. Not signed.")])]


def note_text(note: Note) -> str:
    parts = (
        [heading.upper(), *lines] if heading else lines for heading, lines in note_sections(note)
    )
    return "\n\n".join("\n".join(lines) for lines in parts) + "\n"


def note_document(note: Note) -> Document:
    blocks: list[Block] = []
    for heading, lines in note_sections(note):
        blocks += [Heading(heading, 2)] if heading else []
        blocks += [Text(line, "" if heading else "lead") for line in lines]
    kind = _("Session note (%s)") % note.get_format_display()
    about = signed.signature_of(note)
    byline = f"{about.therapist}, {about.organisation}"
    return Document(
        kind, about.client, byline, about.therapist, about.day, _footer(), blocks, [], None
    )


def progress_document(actor: Staff, client_id: UUID, first: date, last: date) -> Document:
    client = get_client(actor, client_id, Action.CLIENT_EXPORT)
    held = _visits(actor, client_id, first, last)
    checked, found = peers.mask_for(client), courses(client, first, last)
    mask = partial(checked, scope=GOAL)
    attended, minutes = sum(bool(v.minutes) for v in held), sum(v.minutes for v in held)
    figures = [
        Figure(_("Sessions attended"), attended, str(attended), _("of %d held") % len(held)),
        Figure(_("Minutes"), minutes, str(minutes)),
        Figure(_("Goals"), len(found), str(len(found))),
    ]
    how = _(
        "Every figure was recorded by the therapist. An absence, a pass or no opportunity is a "
        "gap, not a zero, and neither adds to a run of sessions nor breaks it."
    )
    blocks: list[Block] = [Figures(figures), Text(how, "quiet")]
    for index, course in enumerate(found):
        blocks += [*([NewPage()] if index else []), *goal_blocks(course, mask)]
    days = " – ".join(date_format(day, "j F Y") for day in (first, last))
    data = [
        GoalProgress(
            course.goal.pk,
            mask(course.terms.label),
            measures.criterion(course.goal.measure, course.terms),
            course.met_on,
            [_measured(course, point, mask) for point in course.points],
        )
        for course in found
    ]
    if checked.waiting:
        message = _("“%s” in a goal may name another student. Say whether it does first.")
        raise Refused(message % checked.waiting[0].word, "names")
    kind, byline = _("Progress report"), f"{days} · {actor}, {actor.organisation}"
    return Document(
        kind, client.student.name, byline, actor.name, last, _footer(), blocks, [], data
    )


def goal_blocks(course: Course, mask: Callable[[str], str] = str) -> Iterator[Block]:
    goal, terms = course.goal, course.terms
    yield Heading(
        f"{goal.number}. {mask(terms.label)}" + (_(" (closed)") if goal.closed_at else "")
    )
    yield Text(mask(terms.wording))
    facts = [(_("Criterion"), measures.criterion(goal.measure, terms))]
    if terms.baseline is not None:
        facts.append((_("Baseline"), measures.shown(goal.measure, terms.baseline)))
    met = date_format(course.met_on, "j F Y") if course.met_on else _("Not yet")
    facts += [*_totals(course), (_("Criterion met"), met)]
    for value, anchor in zip(measures.RANGES[Measure.SCALING], terms.anchors, strict=False):
        facts.append((measures.shown(goal.measure, value), mask(anchor)))
    for earlier in dict.fromkeys(point.terms for point in course.points if point.terms != terms):
        before = f"{mask(earlier.wording)} {measures.criterion(goal.measure, earlier)}."
        if before != f"{mask(terms.wording)} {facts[0][1]}.":
            day = course.met.get(earlier.criterion)
            met = _(" Met on %s.") % date_format(day, "j F Y") if day else ""
            facts.append((_("Earlier"), before + met))
    yield Grid(facts)
    if not course.points:
        yield Text(_("No sessions yet."), "quiet")
        return
    yield graph(course, mask)
    verdicts = {True: _("Met"), False: _("Not met"), None: ""}
    yield Grid(
        [
            (
                date_format(p.day, "j M Y"),
                " · ".join(filter(None, [mask(summary(course, p)), verdicts[p.result.met]])),
            )
            for p in course.points
        ]
    )


def service_log(actor: Staff, client_id: UUID | None, first: date, last: date) -> Document:
    """One client's, or the whole caseload's. It has no group's name, which could be a child's."""
    held = _visits(actor, client_id, first, last)
    students = (visit.client.student_id for visit in held)
    audit.record(actor, Action.CLIENT_EXPORT, client_id, students, sealed=True)
    rows: list[dict[str, Cell]] = [
        {
            "client": visit.client.student.name,
            "student_id": visit.client.student.external_id,
            "date": f"{actor.organisation.local(visit.starts_at):%Y-%m-%d}",
            "start": f"{actor.organisation.local(visit.starts_at):%H:%M}",
            "minutes": visit.minutes,
            "attendance": "present" if visit.minutes else "absent",
            "group_size": visit.meeting.size,
            "provider": visit.meeting.held_by.name,
            "note": "" if not visit.minutes else "signed" if visit.note.signed_at else "unsigned",
        }
        for visit in held
    ]
    sheets = [Sheet("service", rows)]
    return Document(_("Service log"), "", "", actor.name, last, _footer(), [], sheets, rows)


def _visits(actor: Staff, client_id: UUID | None, first: date, last: date) -> list[Visit]:
    visits.catch_up(actor)
    held = Visit.objects.held().filter(client__therapist=actor)
    if client_id:
        held = held.filter(client=get_client(actor, client_id))
    began = Coalesce("attendance__starts_at", "attendance__meeting__starts_at")
    held = held.alias(began=began).filter(began__range=whole_days(actor, first, last))
    return list(held.in_full().select_related("attendance__meeting__held_by"))


def _measured(course: Course, point: Point, mask: Callable[[str], str]) -> Measured:
    prompted: Counter[str] = Counter()
    for level, count in point.result.prompted.items():
        prompted[mask(level)] += count
    result = replace(point.result, prompted=dict(prompted))
    return Measured(point.day, point.absent, result, mask(summary(course, point)))


def _totals(course: Course) -> Iterator[tuple[str, str]]:
    results = [point.result for point in course.points]
    if trials := sum(each.trials for each in results):
        counts = {
            _("Independent"): sum(each.independent for each in results),
            _("Prompted"): sum(sum(each.prompted.values()) for each in results),
        }
        for label, count in counts.items():
            share = measures.shown(Measure.TRIALS, 100 * count / trials)
            facts = {"count": count, "trials": trials, "share": share}
            yield label, _("%(count)d of %(trials)d trials (%(share)s)") % facts


def _footer() -> str:
    return _("Confidential therapy record.")
