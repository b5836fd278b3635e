"""An organisation's totals. Nothing here is ever split by member of staff."""

from collections.abc import Iterator
from datetime import date

from dateutil.relativedelta import relativedelta
from django.db.models import Count, Exists, F, OuterRef, Q, Sum
from django.http import Http404
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import asdict, astuple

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
from debrief.reports.filenames import file_name
from debrief.reports.formats import RENDERERS
from debrief.views import Bar
from people.models import Role, Staff
from people.refusals import Invalid
from records import visits
from records.files import Made
from records.models import Client, FollowUp, Note
from sessions_app.calendar import DAY, whole_days
from sessions_app.models import Meeting, Session

SMALLEST, MOST_MONTHS = 10, 60


class Month(Struct, frozen=True):
    """Its numbers are None where they were suppressed."""

    month: str
    sessions: int | None = None
    play_minutes: int | None = None
    debrief_minutes: int | None = None
    debriefs_skipped: int | None = None


class Overview(Struct, frozen=True):
    first_day: date
    last_day: date
    months: list[Month]
    unsigned_notes: int | None
    open_follow_ups: int | None


def overview(actor: Staff, first_day: date, last_day: date, *, suppress: bool) -> Overview:
    """In whole months, so that two exports cannot be subtracted to show one small group."""
    actor.require(Role.ADMIN, Role.REVIEWER)
    whole_days(actor, first_day, last_day)
    first, last = first_day.replace(day=1), last_day + relativedelta(day=31)
    count = (last.year - first.year) * 12 + last.month - first.month + 1
    if count > MOST_MONTHS:
        raise Invalid(_("Choose up to five years."), "first_day")
    visits.catch_up_with(actor.organisation.groups.all())
    ours = Client.objects.filter(
        pk=OuterRef("visit__client"), therapist__organisation=actor.organisation
    )
    notes = Note.objects.unsigned().filter(Exists(ours))  # as a join, it would read every visit
    flags = FollowUp.objects.filter(owner__organisation=actor.organisation, closed_at=None)
    waiting = [n if n >= SMALLEST or not suppress else None for n in (notes.count(), flags.count())]
    months = [_month(actor, first + relativedelta(months=n), suppress) for n in range(count)]
    return Overview(first, last, months, *waiting)


def overview_file(actor: Staff, format: str, first_day: date, last_day: date) -> Made:
    found = overview(actor, first_day, last_day, suppress=True)
    if format not in RENDERERS:
        raise Http404
    name = file_name(format, _("overview"), found.first_day, found.last_day)
    return Made(name, RENDERERS[format](overview_document(actor, found)))


def overview_document(actor: Staff, found: Overview) -> Document:
    days = " – ".join(date_format(day, "F Y") for day in (found.first_day, found.last_day))
    waiting = {"unsigned_notes": found.unsigned_notes, "open_follow_ups": found.open_follow_ups}
    return Document(
        kind=_("Overview"),
        title=actor.organisation.name,
        byline=days,
        author=actor.name,
        day=actor.organisation.today(),
        footer=_("Totals for the whole organisation. They say nothing about any one person."),
        blocks=list(_blocks(found)),
        sheets=[
            Sheet("months", [asdict(month) for month in found.months]),
            Sheet("waiting", [{"label": label, "number": n} for label, n in waiting.items()]),
        ],
        data=found,
    )


def _month(actor: Staff, first: date, suppress: bool) -> Month:
    days = whole_days(actor, first, first + relativedelta(months=1) - DAY)
    held = Meeting.objects.held().filter(
        group__organisation=actor.organisation,
        group__practice=False,
        starts_at__range=days,
        size__gt=0,
    )
    if suppress:
        present = held.filter(attendance__seconds__gte=0).order_by().values("attendance__student")
        if 0 < len(present.distinct()[:SMALLEST]) < SMALLEST:
            return Month(f"{first:%Y-%m}")
    its_session = Meeting.objects.held().filter(session=OuterRef("session"))
    to_come = Session.objects.filter(pk=OuterRef("session"), debrief_at__gt=timezone.now())
    skipped = (
        Q(number=0, debriefed=False)
        & ~Exists(its_session.filter(debriefed=True))
        & ~Exists(to_come)
    )
    totals = held.aggregate(
        sessions=Count("number", filter=Q(number=0)),
        # Each in whole minutes, as its own report has it, so that the two add up alike.
        play_minutes=Sum((F("play_seconds") + 30) / 60, default=0),
        debrief_minutes=Sum((F("debrief_seconds") + 30) / 60, default=0),
        debriefs_skipped=Count("number", filter=skipped),
    )
    return Month(f"{first:%Y-%m}", **totals)


def _blocks(found: Overview) -> Iterator[Block]:
    shown = {
        date_format(date.fromisoformat(f"{month.month}-01"), "M Y"): month for month in found.months
    }
    series = {
        _("Sessions held"): [m.sessions for m in found.months],
        _("Minutes"): [
            m.sessions and (m.play_minutes or 0) + (m.debrief_minutes or 0) for m in found.months
        ],
        _("Debriefs skipped"): [m.debriefs_skipped for m in found.months],
    }
    totals = {label: sum(filter(None, counts)) for label, counts in series.items()}
    now = {_("Unsigned notes"): found.unsigned_notes, _("Open follow-ups"): found.open_follow_ups}
    yield Figures(
        [Figure(label, n, f"{n:,}") for label, n in totals.items()]
        + [
            Figure(label, n, f"<{SMALLEST}" if n is None else str(n), _("now"))
            for label, n in now.items()
        ]
    )
    if any(month.sessions is None for month in found.months):
        message = _("A month with fewer than %d students is shown as –, and is in no total.")
        yield Text(message % SMALLEST, "quiet")
    for label, counts in series.items():
        if totals[label]:
            yield Heading(label, 2)
            yield Chart(
                label, [Bar(m, n) for m, n in zip(shown, counts, strict=True) if n is not None]
            )
    yield Heading(_("Month by month"), 2)
    columns = [_("Month"), _("Sessions"), _("Play (min)"), _("Debrief (min)"), _("Skipped")]
    rows = [(name, *("–" if n is None else n for n in astuple(m)[1:])) for name, m in shown.items()]
    yield Grid(rows, columns)
    yield Text(_("A debrief is skipped if it got no further than stepping out of role."), "quiet")
