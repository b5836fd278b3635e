"""Makes a meeting for each time that a group met, from the logs and from therapy's sittings.

What a therapist has signed or corrected by hand stands. Anything else is worked out from the log.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations
from django.db.models import Min
from django.utils.formats import date_format

LONGEST_QUIET, CLOCK_SLACK = timedelta(minutes=90), timedelta(seconds=30)
# After a long quiet, less than this is someone coming back to press End.
SHORTEST_RETURN = timedelta(minutes=5)


@dataclass
class Span:
    """A run of activity with no long quiet in it."""

    sitting: int
    start: datetime
    end: datetime
    ended: bool = False
    debriefed: bool = False
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))


class Filler:
    def __init__(self, apps: Any, alias: str) -> None:
        self.apps, self.alias = apps, alias

    def rows(self, model: str) -> Any:
        return self.apps.get_model(model).objects.using(self.alias)

    def run(self) -> None:
        begun = self.rows("sessions_app.Session").filter(stage__in=["play", "debrief", "ended"])
        for pk in list(begun.values_list("pk", flat=True)):
            self.session(begun.get(pk=pk))
        for sitting in list(self.rows("records.Sitting").filter(session=None)):
            self.without_a_log(sitting)
        self.membership_dates()
        self.signed_notes()

    def session(self, session: Any) -> None:
        sittings = {each.number: each for each in session.sittings.all()}
        spans, log_times, set_back = self.spans(session)
        live, people = session.stage != "ended", list(session.participants.all())
        kept: list[Span] = []
        for span in spans:
            first = not (kept and kept[-1].sitting == span.sitting)
            written_up = span.sitting in sittings and sittings[span.sitting].ended
            returned = span.end - span.start >= SHORTEST_RETURN and not written_up
            if first or returned or (live and span is spans[-1]):
                kept.append(span)
        if session.talked and not any(span.debriefed for span in kept):
            kept[-1].debriefed = True
        numbers: dict[int, int] = {}
        for number, span in enumerate(kept):
            numbers.setdefault(span.sitting, number)
            sitting, running = sittings.pop(span.sitting, None), live and span is kept[-1]
            meeting = self.rows("sessions_app.Meeting").create(
                **({"id": sitting.pk, "summary": sitting.shared} if sitting else {}),
                group_id=session.group_id,
                session=session,
                number=number,
                held_by_id=session.held_by_id or session.facilitator_id,
                title=session.title,
                starts_at=span.start,
                play_seconds=round(span.seconds["play"]),
                debrief_seconds=round(span.seconds["debrief"]),
                debriefed=span.debriefed,
                left_running=not (span.ended or running),
            )
            stays = {
                person.student_id: _stay(person, span, span is kept[-1], set_back) for person in people
            }
            visits = list(sitting.visits.select_related("client")) if sitting else []
            for visit in visits:
                if sitting.ended and not self.was_miscounted(visit, log_times, set_back):
                    stays[visit.client.student_id] = _as_stored(visit)
            rows = self.attend(meeting, stays, visits)
            if session.group.kind == "therapy" and not running:
                meeting.notes_due = not (sitting and sitting.ended) or self.has_drafts(visits, rows)
            if running:
                here = [rows[p.student_id].pk for p in people if not (p.absent or p.left_at)]
                stage = "" if session.clock_left is not None else session.stage
                since = span.end.isoformat()
                meeting.ends_at = None
                meeting.stretches = [{"starts_at": since, "ends_at": None, "stage": stage, "here": here}]
                session.active_at = span.end
                session.save(update_fields=["active_at"])
            meeting.save()
        answers = self.rows("debrief.Answer").filter(prompt__debrief__session=session)
        for was, number in sorted(numbers.items(), reverse=True):
            if was != number:
                answers.filter(saved_in=was).update(saved_in=number)

    def spans(self, session: Any) -> tuple[list[Span], set[datetime], bool]:
        lines = self.rows("sessions_app.Entry").filter(table__session=session).order_by("pk")
        first_table = session.tables.aggregate(number=Min("number"))["number"]
        controls = lines.filter(move="", table__number=first_table).values_list("pk", "events")
        clocks = {pk: events[0] for pk, events in controls if "clock" in events[0]}
        timeline, lost, latest, log_times = [], timedelta(), None, set()
        for pk, at, staff, student in lines.values_list("pk", "at", "staff", "participant"):
            log_times.add(at)
            if latest and at < latest - CLOCK_SLACK:  # the computer's clock was set back
                lost += latest - at
            latest = at
            timeline.append((at + lost, bool(staff or student), clocks.get(pk)))
        if not lost:
            marks = self.rows("records.Observation").filter(visit__sitting__session=session)
            timeline += [(at, True, None) for at in marks.exclude(table=None).values_list("at", flat=True)]
            timeline.sort(key=lambda each: each[0])

        spans: list[Span] = []
        changes, sitting, under_way = [], -1, False
        for at, by_a_person, clock in timeline:
            reason = clock and clock["reason"]
            if clock:
                changes.append((at, clock["stage"] if clock["clock"].get("ends_at") else ""))
            if reason in ("started", "reopened"):
                sitting, under_way = sitting + 1, True
                spans.append(Span(sitting, at, at))
            elif under_way and (by_a_person or reason == "ended"):
                if at - spans[-1].end > LONGEST_QUIET:
                    spans.append(Span(sitting, at, at))
                span = spans[-1]
                span.end, span.ended, under_way = max(at, span.end), reason == "ended", reason != "ended"
                span.debriefed |= reason == "phase" and session.talked
        for span in spans:
            for (at, stage), (until, _next) in pairwise([*changes, (span.end, "")]):
                overlap = min(until, span.end) - max(at, span.start)
                span.seconds[stage] += max(overlap.total_seconds(), 0)
        return spans, log_times, bool(lost)

    def was_miscounted(self, visit: Any, log_times: set[datetime], set_back: bool) -> bool:
        """Minutes that were corrected by hand end at a time that is in no line of the log."""
        signed = self.rows("records.Note").filter(visit=visit).exclude(signed_at=None).exists()
        return not signed and visit.ends_at in log_times and (visit.minutes > 0 or set_back)

    def has_drafts(self, visits: list[Any], rows: dict[Any, Any]) -> bool:
        """Then it is written up again, which corrects one that speaks of a debrief never held.

        Not if some client's file has been deleted since, which that would make again.
        """
        came = [visit for visit in visits if visit.attendance.seconds is not None]
        signed = self.rows("records.Note").filter(visit__in=came).exclude(signed_at=None)
        return len(visits) == len(rows) and signed.count() < len(came)

    def without_a_log(self, sitting: Any) -> None:
        """Played on paper, or its session is past its retention."""
        visits = list(sitting.visits.select_related("client"))
        longest = 60 * max((visit.minutes for visit in visits), default=0)
        meeting = self.rows("sessions_app.Meeting").create(
            id=sitting.pk,
            group_id=sitting.group_id,
            number=sitting.number,
            held_by_id=sitting.held_by_id or sitting.group.facilitator_id,
            title=sitting.title,
            starts_at=sitting.starts_at,
            play_seconds=0 if sitting.number else longest,
            debrief_seconds=longest if sitting.number else 0,
            debriefed=None,
            summary=sitting.shared,
        )
        self.attend(meeting, {visit.client.student_id: _as_stored(visit) for visit in visits}, visits)
        meeting.save()

    def attend(self, meeting: Any, stays: dict[Any, dict[str, Any]], visits: list[Any]) -> Any:
        model = self.apps.get_model("sessions_app.Attendance")
        made = self.rows("sessions_app.Attendance").bulk_create(
            model(meeting=meeting, student_id=student, **stay) for student, stay in stays.items()
        )
        rows = {row.student_id: row for row in made}
        for visit in visits:
            visit.attendance = rows[visit.client.student_id]
            visit.save(update_fields=["attendance"])
        ends = [row.ends_at for row in made if row.ends_at]
        meeting.size, meeting.ends_at = len(ends), max(ends, default=meeting.starts_at)
        return rows

    def membership_dates(self) -> None:
        """Someone who is not in a group's first meeting joined later. One who has gone, left."""
        for group in list(self.rows("people.Group").filter(meetings__isnull=False).distinct()):
            expected = defaultdict(list)
            rows = self.rows("sessions_app.Attendance").filter(meeting__group=group)
            for student, at in rows.values_list("student", "meeting__starts_at"):
                expected[student].append(at)
            began = group.meetings.aggregate(at=Min("starts_at"))["at"]
            for each in group.memberships.all():
                joined = min(expected.pop(each.student_id, [group.listed_at]))
                if joined > began:
                    each.joined_at = joined
                    each.save(update_fields=["joined_at"])
            for student, times in expected.items():
                self.rows("people.PastMembership").create(
                    group=group,
                    student_id=student,
                    joined_at=min(times) if min(times) > began else None,
                    left_at=max(times) + timedelta(minutes=1),
                )

    def signed_notes(self) -> None:
        """Each keeps the names and times that it shows today."""
        for addendum in list(self.rows("records.Addendum").select_related("author__organisation")):
            addendum.byline = _byline(addendum.author, addendum.created_at)
            addendum.save(update_fields=["byline"])
        notes = self.rows("records.Note").exclude(signed_at=None)
        related = "signed_by__organisation", "visit__client__student", "visit__attendance__meeting"
        for pk in list(notes.values_list("pk", flat=True)):
            note = notes.select_related(*related).get(pk=pk)
            school, visit = note.signed_by.organisation, note.visit
            note.signature = {
                "byline": _byline(note.signed_by, note.signed_at),
                "therapist": note.signed_by.name,
                "organisation": school.name,
                "client": visit.client.student.name,
                "day": str(visit.starts_at.astimezone(ZoneInfo(school.time_zone)).date()),
            }
            note.quotes = dict(self.quotes_in(note))
            note.save(update_fields=["signature", "quotes"])

    def quotes_in(self, note: Any) -> Any:
        meeting = note.visit.attendance.meeting
        lines = [line for _heading, lines in note.signed for line in lines]
        answers = self.rows("debrief.Answer").filter(
            prompt__debrief__session__meetings=meeting, participant__student=note.visit.client.student_id
        )
        for answer in answers.select_related("prompt"):
            prompt, said = answer.prompt, " ".join(" ".join(answer.values).split())
            if prompt.kind == "try":
                fitting = [line for line in lines if line.startswith("Chose to try: “")]
            else:
                fitting = [line for line in lines if line.startswith(f"{prompt.text} ")]
                fitting = [line for line in fitting if line.endswith(" (scribed)") == answer.scribed]
            exact = [line for line in fitting or lines if said and f"“{said}”" in line]
            if found := exact or fitting:
                yield str(answer.pk), found[0]


def _stay(person: Any, span: Span, is_last: bool, set_back: bool) -> dict[str, Any]:
    came, went = span.start, span.end
    if not set_back:
        came, went = max(came, person.arrived_at or came), min(went, person.left_at or went)
    if person.absent or went < came:
        return {}
    seconds = (went - came - (person.away if is_last else timedelta())).total_seconds()
    return {"starts_at": came, "ends_at": went, "seconds": max(round(seconds), 0)}


def _as_stored(visit: Any) -> dict[str, Any]:
    times = {"starts_at": visit.starts_at, "ends_at": visit.ends_at, "seconds": 60 * visit.minutes}
    return times if visit.minutes else {}


def _byline(author: Any, moment: datetime) -> str:
    local = moment.astimezone(ZoneInfo(author.organisation.time_zone))
    return f"{author.name}, {date_format(local, 'j F Y, H:i')}"


def fill_in(apps: Any, editor: Any) -> None:
    Filler(apps, editor.connection.alias).run()


class Migration(migrations.Migration):
    dependencies = [("records", "0005_meetings"), ("debrief", "0008_asked")]
    operations = [migrations.RunPython(fill_in)]
