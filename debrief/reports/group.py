"""One group's sessions over a range of dates."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from uuid import UUID

from django.db.models import Min, QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from debrief.reports import unnaming
from debrief.reports.building import Report
from debrief.reports.document import (
    Block,
    Chart,
    Document,
    Figure,
    Figures,
    Grid,
    Heading,
    Sheet,
    Text,
)
from debrief.reports.session import privacy_notice, report_for, shortened
from debrief.reports.sheets import figure_rows
from debrief.views import Bar
from people.groups import get_group
from people.models import Staff
from people.namesakes import screen_names
from sessions_app import timekeeping
from sessions_app.calendar import whole_days
from sessions_app.models import Meeting, Session


class Held(Struct, frozen=True):
    date: str
    scenario: str
    present: int
    play_minutes: int
    debrief_minutes: int
    comfort_before: float | None = None
    comfort_after: float | None = None


class Attended(Struct):
    name: str
    listed: int = 0
    attended: int = 0
    answers: int = 0
    latest_try: str = ""
    minutes: int = 0


class GroupReport(Struct, frozen=True):
    group: str
    first_day: date
    last_day: date
    named: bool
    figures: list[Figure]
    sessions: list[Held]
    skills: list[Bar]
    people: list[Attended]


def met_between(actor: Staff, group_id: UUID | None, first: date, last: date) -> QuerySet[Meeting]:
    timekeeping.check_all(Session.objects.visible_to(actor))
    meetings = Meeting.objects.visible_to(actor).held()
    if group_id:
        meetings = meetings.filter(group=get_group(actor, group_id))
    return meetings.filter(starts_at__range=whole_days(actor, first, last))


def held_between(actor: Staff, group_id: UUID | None, first: date, last: date) -> QuerySet[Session]:
    """By the days that they met, whatever they were scheduled for."""
    met = met_between(actor, group_id, first, last).values("session")
    sessions = Session.objects.filter(pk__in=met).alias(began=Min("meetings__starts_at"))
    return sessions.order_by("began")


def build_group_report(
    actor: Staff,
    group_id: UUID,
    first: date,
    last: date,
    *,
    named: bool = True,
    progress: Callable[[int], object] = int,
) -> GroupReport:
    group = get_group(actor, group_id)
    meetings = list(
        met_between(actor, group_id, first, last).prefetch_related("attendance", "session")
    )
    students, mask = unnaming.everyone_in(group), unnaming.mask_for(group)
    names = (
        screen_names(students, [])
        if named
        else [_("Student %d") % (n + 1) for n in range(len(students))]
    )
    everyone = {student.pk: Attended(name) for student, name in zip(students, names, strict=True)}
    sessions, skills, reports = [], Counter[str](), dict[Session, Report]()
    for done, meeting in enumerate(meetings):
        progress(90 * done // len(meetings))
        session = meeting.session
        if session and session not in reports:
            report = report_for(actor, session.pk, named=named)
            skills.update(report.skills)
            _add_answers(report, session, everyone)
            reports[session] = replace(report, tables=[], phases=[])  # a year's would be large
        sessions.append(
            Held(
                str(actor.organisation.day_of(meeting.starts_at)),
                str(meeting) if named else mask(str(meeting)),
                meeting.size,
                meeting.play_minutes,
                meeting.debrief_minutes,
                *(_comfort(reports[session], meeting) if session else ()),
            )
        )
        for stay in meeting.attendance.all():
            row = everyone[stay.student_id]
            row.listed, row.attended = row.listed + 1, row.attended + bool(stay.minutes)
            row.minutes += stay.minutes
    people = [row for row in everyone.values() if row.listed]
    totals = {
        _("Sessions"): sum(1 for each in meetings if each.size and not each.number),
        _("Minutes of play"): sum(held.play_minutes for held in sessions),
        _("Minutes of debrief"): sum(held.debrief_minutes for held in sessions),
        _("Students"): len(people),
    }
    return GroupReport(
        group.name if named else mask(group.name),
        first,
        last,
        named,
        [Figure(label, number, str(number)) for label, number in totals.items()],
        sessions,
        [Bar(*each) for each in skills.most_common()],
        sorted(people, key=lambda row: (0 if named else len(row.name), row.name)),
    )


def group_document(actor: Staff, report: GroupReport) -> Document:
    days = " – ".join(date_format(day, "j F Y") for day in (report.first_day, report.last_day))
    return Document(
        kind=_("Group report"),
        title=report.group,
        byline=f"{days} · {actor.name}, {actor.organisation}",
        author=actor.name,
        day=report.last_day,
        footer=privacy_notice(report.named),
        blocks=list(_blocks(report)),
        sheets=[
            Sheet(
                "summary", [{"label": "group", "text": report.group}, *figure_rows(report.figures)]
            ),
            Sheet("sessions", [asdict(held) for held in report.sessions]),
            Sheet("skills", [{"label": bar.label, "number": bar.count} for bar in report.skills]),
            Sheet("people", [asdict(person) for person in report.people]),
        ],
        data=report,
    )


def _comfort(report: Report, meeting: Meeting) -> list[float | None]:
    """Before goes with a session's first meeting, and after with its last."""
    ends = (report.meetings[0], report.meetings[-1])
    pairs = zip(report.comfort, ends, strict=True)
    return [figure.number if end.number == meeting.number else None for figure, end in pairs]


def _add_answers(report: Report, session: Session, rows: dict[UUID, Attended]) -> None:
    listed = dict(session.participants.values_list("pk", "student"))
    if not report.named:
        listed = {number: listed[pk] for pk, number in unnaming.numbers_in(session).items()}
    for person in report.people:
        row = rows[listed[person.participant]]
        row.answers += person.answers
        row.latest_try = report.try_of(person) or row.latest_try


def _blocks(report: GroupReport) -> Iterator[Block]:
    yield Figures(report.figures)
    if not report.sessions:
        yield Text(_("No session was finished between those dates."))
        return
    yield Heading(_("Sessions"))
    columns = [_("Date"), _("Scenario"), _("Present"), _("Play"), _("Debrief")]
    columns += [_("Comfort before"), _("After")]
    yield Grid([astuple(held) for held in report.sessions], columns)
    yield Text(
        _("Comfort is Aside’s own single question, and is not a validated measure") + ".", "quiet"
    )
    yield Heading(_("Skills touched on"))
    yield Text(_("How many sessions each came up in. These are topics, not scores."), "quiet")
    yield Chart(_("Skills touched on"), report.skills)
    yield Heading(_("Students"))
    rows = [
        (p.name, p.attended, p.listed, p.minutes, p.answers, shortened(p.latest_try))
        for p in report.people
    ]
    yield Grid(
        rows,
        [_("Name"), _("Attended"), _("Of"), _("Minutes"), _("Answers"), _("Latest thing to try")],
    )
