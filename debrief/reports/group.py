"""One group's sessions over a range of dates."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from uuid import UUID

from django.db.models import QuerySet
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import asdict, astuple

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
from sessions_app.calendar import whole_days
from sessions_app.models import Session, Stage


class Held(Struct, frozen=True):
    date: str
    scenario: str
    present: int
    play_minutes: int
    debrief_minutes: int
    comfort_before: float | None
    comfort_after: float | None


class Attended(Struct):
    name: str
    listed: int = 0
    attended: int = 0
    answers: int = 0
    latest_try: str = ""


class GroupReport(Struct, frozen=True):
    group: str
    first_day: date
    last_day: date
    named: bool
    figures: list[Figure]
    sessions: list[Held]
    skills: list[Bar]
    people: list[Attended]


def held_between(actor: Staff, group_id: UUID | None, first: date, last: date) -> QuerySet[Session]:
    sessions = Session.objects.visible_to(actor).records().filter(stage=Stage.ENDED)
    if group_id:
        sessions = sessions.filter(group=get_group(actor, group_id))
    return sessions.filter(starts_at__range=whole_days(actor, first, last)).order_by("starts_at")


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
    sessions, skills = [], Counter[str]()
    people: dict[object, Attended] = {}
    held = list(held_between(actor, group_id, first, last))
    for done, session in enumerate(held):
        progress(90 * done // len(held))
        report = report_for(actor, session.pk, named=named)
        sessions.append(_held(report))
        skills.update(report.skills)
        student_of = dict(session.participants.values_list("pk", "student"))
        for person in report.people:
            key = student_of[person.participant] if named else person.participant
            row = people.setdefault(key, Attended(person.name))
            row.listed, row.attended = row.listed + 1, row.attended + person.present
            row.answers += person.answers
            row.latest_try = report.try_of(person) or row.latest_try
    totals = {
        _("Sessions"): len(sessions),
        _("Minutes of play"): sum(held.play_minutes for held in sessions),
        _("Minutes of debrief"): sum(held.debrief_minutes for held in sessions),
        _("Students"): len(people),
    }
    return GroupReport(
        group.name if named else unnaming.mask_for(unnaming.names_to_hide(group))(group.name),
        first,
        last,
        named,
        [Figure(label, number, str(number)) for label, number in totals.items()],
        sessions,
        [Bar(*each) for each in skills.most_common()],
        sorted(people.values(), key=lambda row: (0 if named else len(row.name), row.name)),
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
            Sheet("summary", figure_rows(report.figures)),
            Sheet("sessions", [asdict(held) for held in report.sessions]),
            Sheet("skills", [{"label": bar.label, "number": bar.count} for bar in report.skills]),
            Sheet("people", [asdict(person) for person in report.people]),
        ],
        data=report,
    )


def _held(report: Report) -> Held:
    play, debrief, present = (int(figure.number or 0) for figure in report.figures[:3])
    before, after = (figure.number for figure in report.comfort)
    return Held(f"{report.held_at:%Y-%m-%d}", report.title, present, play, debrief, before, after)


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
        (p.name, p.attended, p.listed, p.answers, shortened(p.latest_try)) for p in report.people
    ]
    yield Grid(rows, [_("Name"), _("Attended"), _("Of"), _("Answers"), _("Latest thing to try")])
