"""Makes a meeting for each time that a group met, from the logs and from therapy's sittings.

What a therapist has signed or corrected by hand stands. Anything else is worked out from the log.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.db import migrations
from django.db.models import Case, Min, Q, When
from django.utils import timezone
from django.utils.formats import date_format

LONGEST_QUIET, CLOCK_SLACK = timedelta(minutes=90), timedelta(seconds=30)
SAME_MEETING = timedelta(hours=1)
# After a long quiet, less than this is someone coming back to press End.
SHORTEST_RETURN = timedelta(minutes=5)
# The release ended a visit at the last line before a gap this long.
RELEASED_QUIET = timedelta(hours=1)


class Stay(NamedTuple):
    starts_at: datetime
    ends_at: datetime
    seconds: int


Stays = dict[Any, Stay | None]  # by student, with None for one who was absent


@dataclass
class Span:
    """A run of activity with no long quiet in it."""

    sitting: int
    start: datetime
    end: datetime
    opens: bool  # it is its sitting's first, and so the one that the release wrote up
    ended: bool = False
    debriefed: bool = False
    staff: int | None = None
    participants: set[int] = field(default_factory=set)
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))


class Activity(NamedTuple):
    at: datetime
    staff: int | None = None
    participant: int | None = None
    reason: str = ""  # for a change to the session's clock


class Log:
    """A session's spans, timed as if the computer's clock had never been set back."""

    def __init__(self, session: Any, lines: Any, marks: list[datetime]) -> None:
        first_table = session.tables.aggregate(number=Min("number"))["number"]
        controls = lines.filter(move="", table__number=first_table).values_list("pk", "events")
        clocks = {pk: events[0] for pk, events in controls if "clock" in events[0]}
        self.lost_by: dict[datetime, timedelta] = {}  # each line's time, and how far behind it is
        self.lost, latest, activity, stages = timedelta(), None, [], []
        for pk, at, move, staff, who in lines.values_list(
            "pk", "at", "move", "staff", "participant"
        ):
            if latest and at < latest - CLOCK_SLACK:
                self.lost += latest - at
            latest, self.lost_by[at], reason = at, self.lost, ""
            if clock := clocks.get(pk):
                reason = clock["reason"]
                stages.append(
                    (at + self.lost, clock["stage"] if clock["clock"].get("ends_at") else "")
                )
            if staff or who or move == "pass" or reason in ("started", "reopened", "ended"):
                activity.append(Activity(at + self.lost, staff, who, reason))
        activity += [Activity(self.steady(at)) for at in marks]
        self.lulls = {a for a, b in pairwise(sorted(self.lost_by)) if b - a > RELEASED_QUIET}
        self.spans = _spans(sorted(activity, key=lambda each: each.at))
        for span in self.spans:
            span.debriefed &= session.talked
            for (at, stage), (until, _next) in pairwise([*stages, (span.end, "")]):
                overlap = min(until, span.end) - max(at, span.start)
                span.seconds[stage] += max(overlap.total_seconds(), 0)

    def steady(self, moment: datetime) -> datetime:
        """It was as far behind as the line that is nearest to it."""
        if not self.lost:
            return moment
        return moment + self.lost_by[min(self.lost_by, key=lambda at: abs(at - moment))]


def _spans(activity: list[Activity]) -> list[Span]:
    spans: list[Span] = []
    for at, staff, participant, reason in activity:
        if reason in ("started", "reopened"):
            spans.append(Span(spans[-1].sitting + 1 if spans else 0, at, at, opens=True))
        elif not spans or spans[-1].ended:
            continue
        elif at - spans[-1].end > LONGEST_QUIET:
            spans.append(Span(spans[-1].sitting, at, at, opens=False))
        span = spans[-1]
        span.end, span.ended, span.staff = at, reason == "ended", span.staff or staff
        span.debriefed |= reason == "phase"
        if participant:
            span.participants.add(participant)
    return spans


class Step:
    def __init__(self, apps: Any, alias: str) -> None:
        self.apps, self.alias = apps, alias

    def rows(self, model: str) -> Any:
        return self.apps.get_model(model).objects.using(self.alias)

    @cached_property
    def first_listed(self) -> dict[tuple[str, Any], datetime]:
        """When the audit trail first has each student in each group. It began with 0.2."""
        links = self.rows("people.AuditLink").filter(entry__action__startswith="group.").order_by()
        firsts = links.values_list("entry__subject", "student").annotate(at=Min("entry__at"))
        return {(group, student): at for group, student, at in firsts}

    def listed(self, group: Any, student: Any) -> datetime | None:
        return self.first_listed.get((str(group), student))

    def attend(self, meeting: Any, stays: Stays, visits: list[Any], erased: int = 0) -> Any:
        """Gives the meeting its attendance, its size and its end. Returns the rows, by student."""
        model = self.apps.get_model("sessions_app.Attendance")
        made = self.rows("sessions_app.Attendance").bulk_create(
            model(meeting=meeting, student_id=student, **(stay._asdict() if stay else {}))
            for student, stay in stays.items()
        )
        rows = {row.student_id: row for row in made}
        for visit in visits:
            visit.attendance = rows[visit.client.student_id]
            visit.save(update_fields=["attendance"])
        ends = [row.ends_at for row in made if row.ends_at]
        meeting.size = max(len(ends) + erased, _size_as_signed(visits))
        meeting.ends_at = max(ends, default=meeting.starts_at)
        return rows


class FromTheLog(Step):
    """One session's meetings. Each is a span, or several with short breaks between them."""

    def __init__(self, apps: Any, alias: str, session: Any) -> None:
        super().__init__(apps, alias)
        self.session, self.live = session, session.stage != "ended"
        self.people = list(session.participants.all())
        self.sittings = {each.number: each for each in session.sittings.all()}
        self.visits = defaultdict(list, {n: _visits(each) for n, each in self.sittings.items()})
        lines = self.rows("sessions_app.Entry").filter(table__session=session).order_by("pk")
        marks = self.rows("records.Observation").filter(visit__sitting__session=session)
        tapped = marks.exclude(table=None).values_list("at", flat=True) if self.sittings else []
        self.log = Log(session, lines, list(tapped))
        self.spans = [span for span in self.log.spans if self.counts(span)]

    def run(self) -> None:
        if self.session.talked and not any(span.debriefed for span in self.spans):
            self.spans[-1].debriefed = True
        meetings: list[list[Span]] = []
        for span in self.spans:
            if meetings and self.follows_a_break(meetings[-1][-1], span):
                meetings[-1].append(span)
            else:
                meetings.append([span])
        for number, spans in enumerate(meetings):
            self.meet(number, spans)
        numbers = {s.sitting: n for n, spans in enumerate(meetings) for s in spans if s.opens}
        if moved := {was: now for was, now in numbers.items() if was != now}:
            answers = self.rows("debrief.Answer").filter(prompt__debrief__session=self.session)
            renumbered = Case(*(When(saved_in=was, then=now) for was, now in moved.items()))
            answers.filter(saved_in__in=moved).update(saved_in=renumbered)

    def counts(self, span: Span) -> bool:
        """After a long quiet, only if the group really came back, and that isn't on record yet."""
        latest = self.live and span is self.log.spans[-1]
        if span.opens or (latest and timezone.now() - span.end <= LONGEST_QUIET):
            return True
        if span.end - span.start < SHORTEST_RETURN:
            return False
        if not self.written_up(span):
            return True
        visits, near = self.visits[span.sitting], (span.start - SAME_MEETING, span.end)
        on_paper = self.session.group.sittings.filter(session=None, starts_at__range=near)
        file_deleted = len(visits) < len(self.people)  # and writing up would make it again
        return not (file_deleted or any(map(self.by_hand, visits)) or on_paper.exists())

    def follows_a_break(self, before: Span, span: Span) -> bool:
        """End and then Resume is one meeting, unless the therapist has treated it as two."""
        if not (span.opens and before.ended and span.start - before.end <= SAME_MEETING):
            return False
        if any(map(self.stands, self.visits[before.sitting] + self.visits[span.sitting])):
            return False
        notes = [visit.note for visit in self.visits[span.sitting] if hasattr(visit, "note")]
        if any(note.observed or note.assessment or note.plan for note in notes):
            return False
        if not self.written_up(span):
            return True
        ours = f"Continued the debrief ({self.framework}) of the role-play “{self.session.title}”."
        return bool(self.sittings[span.sitting].shared == ours)

    def meet(self, number: int, spans: list[Span]) -> None:
        session, first, last = self.session, spans[0], spans[-1]
        sitting = self.sittings.get(first.sitting) if first.opens else None
        running = self.live and last is self.spans[-1]
        meeting = self.rows("sessions_app.Meeting").create(
            **({"id": sitting.pk, "summary": sitting.shared} if sitting else {}),
            group_id=session.group_id,
            session=session,
            number=number,
            held_by_id=first.staff or session.held_by_id or session.facilitator_id,
            title=session.title,
            starts_at=first.start,
            play_seconds=round(sum(span.seconds["play"] for span in spans)),
            debrief_seconds=round(sum(span.seconds["debrief"] for span in spans)),
            debriefed=any(span.debriefed for span in spans),
            left_running=not (last.ended or running),
        )
        stays = {p.student_id: _joined([self.stay(p, span) for span in spans]) for p in self.people}
        # An erased student's lines keep a number that no longer has a row.
        erased = {pk for span in spans for pk in span.participants} - {p.pk for p in self.people}
        visits = self.one_visit_each(spans)
        rows = self.attend(meeting, stays, visits, len(erased))
        if running:
            self.keep_running(meeting, rows)
        elif last.opens and self.written_up(last):
            self.correct_drafts(meeting, visits)
        else:
            meeting.notes_due = session.group.kind == "therapy"
        meeting.save()

    def stay(self, person: Any, span: Span) -> Stay | None:
        visits = self.visits[span.sitting] if span.opens and self.written_up(span) else []
        visit = next((each for each in visits if each.client.student_id == person.student_id), None)
        if visit and self.stands(visit):
            return _as_stored(visit)
        came, went, away = person.arrived_at, person.left_at, person.away
        if span.sitting != self.spans[-1].sitting:  # resuming wiped out when they had been away
            away = timedelta()
            if visit and not self.log.lost:
                if not visit.minutes or visit.ends_at not in self.log.lost_by:
                    return _as_stored(visit)
                gap = visit.ends_at - visit.starts_at - timedelta(minutes=visit.minutes)
                away = gap if gap > timedelta(seconds=30) else away  # less is only rounding
        if went in self.log.lulls and went >= span.start:  # how absence on a later day was kept
            went = None
        if person.absent:
            if not self.absent_only_later(person, span):
                return None
            came = datetime.fromtimestamp(person.stints[0].get("from", 0), UTC)
        came = max(span.start, self.log.steady(came)) if came else span.start
        went = min(span.end, self.log.steady(went)) if went else span.end
        if went < came:
            return None
        if not span.opens or away > went - came:  # then they were away over the long quiet
            away = timedelta()
        return Stay(came, went, round((went - came - away).total_seconds()))

    def absent_only_later(self, person: Any, span: Span) -> bool:
        """In a session that was left open, Absent on Monday took Friday away too."""
        seated_until = person.stints[-1]["until"] if person.stints else 0
        return span is not self.spans[-1] and seated_until > (span.end + LONGEST_QUIET).timestamp()

    def one_visit_each(self, spans: list[Span]) -> list[Any]:
        """Marks from after a break go to the visit from before it."""
        kept: dict[Any, Any] = {}
        for visit in (visit for span in spans if span.opens for visit in self.visits[span.sitting]):
            if (earlier := kept.setdefault(visit.client_id, visit)) is not visit:
                visit.observations.update(visit=earlier)
                self.rows("records.Visit").filter(pk=visit.pk).delete()
        return list(kept.values())

    def keep_running(self, meeting: Any, rows: dict[Any, Any]) -> None:
        """Its time so far is counted. If the group had long gone, none is added when it closes."""
        session, last = self.session, self.spans[-1]
        present = self.people if last is self.log.spans[-1] else []
        here = [rows[p.student_id].pk for p in present if not (p.absent or p.left_at)]
        stage = "" if session.clock_left is not None else session.stage
        since, meeting.ends_at = last.end.isoformat(), None
        meeting.stretches = [{"starts_at": since, "ends_at": None, "stage": stage, "here": here}]
        session.active_at = last.end
        session.save(update_fields=["active_at"])

    def correct_drafts(self, meeting: Any, visits: list[Any]) -> None:
        """Everyone who came has a note, and Aside's own sentence claims no debrief falsely."""
        came = [visit for visit in visits if visit.attendance.seconds is not None]
        for visit in came:
            if not hasattr(visit, "note"):
                self.rows("records.Note").create(visit=visit)
        if not meeting.debriefed and not all(map(_is_signed, came)):
            claim = f", then debriefed it ({self.framework})."
            if meeting.summary.startswith("Role-played “") and meeting.summary.endswith(claim):
                meeting.summary = meeting.summary.removesuffix(claim) + "."

    @property
    def framework(self) -> Any:
        return self.session.debrief.framework

    def written_up(self, span: Span) -> bool:
        return span.sitting in self.sittings and self.sittings[span.sitting].ended

    def stands(self, visit: Any) -> bool:
        return _is_signed(visit) or self.by_hand(visit)

    def by_hand(self, visit: Any) -> bool:
        """Typed minutes are exact, and end at no line of the log. A typed nought leaves a note."""
        if not visit.minutes:
            return hasattr(visit, "note")
        exact = visit.ends_at - visit.starts_at == timedelta(minutes=visit.minutes)
        return exact and visit.ends_at not in self.log.lost_by


class WithoutALog(Step):
    """Sittings that were played on paper, or whose session is past its retention."""

    def run(self) -> None:
        for sitting in list(self.rows("records.Sitting").filter(session=None)):
            self.meet(sitting)

    def meet(self, sitting: Any) -> None:
        visits = []
        for visit in _visits(sitting):
            if self.had_not_joined(visit, sitting):
                visit.delete()
            else:
                visits.append(visit)
        longest = 60 * max((visit.minutes for visit in visits), default=0)
        meeting = self.rows("sessions_app.Meeting").create(
            id=sitting.pk,
            group_id=sitting.group_id,
            number=sitting.number,
            on_paper=not (sitting.number or sitting.starts_at.microsecond),  # its time was typed
            held_by_id=sitting.held_by_id or sitting.group.facilitator_id,
            title=sitting.title,
            starts_at=sitting.starts_at,
            play_seconds=0 if sitting.number else longest,
            debrief_seconds=longest if sitting.number else 0,
            debriefed=None,
            summary=sitting.shared,
            # Nobody ended it, so it has marks but no minutes, and it was in nobody's file.
            voided_at=None if sitting.ended else timezone.now(),
        )
        self.attend(
            meeting, {visit.client.student_id: _as_stored(visit) for visit in visits}, visits
        )
        meeting.save()

    def had_not_joined(self, visit: Any, sitting: Any) -> bool:
        """A session that was typed in afterwards made an absence for whoever had been added since.

        The audit trail tells when that was, if it reaches back as far as the session.
        """
        if visit.minutes or hasattr(visit, "note") or visit.observations.exists():
            return False
        group, day = sitting.group_id, sitting.starts_at
        if (self.listed(group, visit.client.student_id) or day) <= day:
            return False
        earlier = visit.client.visits.filter(sitting__group=group, starts_at__lt=day)
        others = sitting.visits.values_list("client__student", flat=True)
        reaches_back = any((at := self.listed(group, each)) and at <= day for each in others)
        return reaches_back and not earlier.filter(minutes__gt=0).exists()


class MembershipDates(Step):
    """Each joined when they were first listed or expected, and left after their last meeting."""

    def run(self) -> None:
        for group in list(self.rows("people.Group").filter(meetings__isnull=False).distinct()):
            self.date(group)

    def date(self, group: Any) -> None:
        def joined_at(student: Any, times: list[datetime]) -> datetime | None:
            """Nothing, for one who was there from the first meeting."""
            joined = min(filter(None, [*times, self.listed(group.pk, student)]))
            return joined if joined > began else None

        began, expected = group.meetings.aggregate(at=Min("starts_at"))["at"], defaultdict(list)
        rows = self.rows("sessions_app.Attendance").filter(meeting__group=group)
        for student, at in rows.values_list("student", "meeting__starts_at"):
            expected[student].append(at)
        for each in group.memberships.all():
            times = expected.pop(each.student_id, [group.listed_at])
            if joined := joined_at(each.student_id, times):
                each.joined_at = joined
                each.save(update_fields=["joined_at"])
        for student, times in expected.items():
            if not self.file_was_deleted(group, rows.filter(student=student)):
                self.rows("people.PastMembership").create(
                    group=group,
                    student_id=student,
                    joined_at=joined_at(student, times),
                    left_at=max(times) + timedelta(minutes=1),
                )

    def file_was_deleted(self, group: Any, theirs: Any) -> bool:
        """Then they are no past member, or logging an old session would make it again."""
        to_come = Q(meeting__notes_due=True) | Q(meeting__ends_at=None)
        return (
            group.kind == "therapy" and not theirs.filter(Q(visit__isnull=False) | to_come).exists()
        )


class SignedNotes(Step):
    """Each keeps the names and times that it shows today, and learns which answers it quotes."""

    def run(self) -> None:
        for addendum in list(self.rows("records.Addendum").select_related("author__organisation")):
            addendum.byline = _byline(addendum.author, addendum.created_at)
            addendum.save(update_fields=["byline"])
        notes = self.rows("records.Note").exclude(signed_at=None)
        related = "signed_by__organisation", "visit__client__student", "visit__attendance__meeting"
        for note in _in_batches(notes.select_related(*related)):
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
        """Names in a quotation were masked, so the line that is most like the answer is taken."""
        meeting = note.visit.attendance.meeting
        lines = [line for _heading, lines in note.signed for line in lines]
        # A student's answer is a new one each day. A scribed one is written over.
        that_day = Q(saved_in=meeting.number) | Q(scribed=True, saved_in__gt=meeting.number)
        answers = self.rows("debrief.Answer").filter(
            that_day,
            participant__session=meeting.session_id,
            participant__student=note.visit.client.student_id,
        )
        for answer in answers.exclude(prompt__unnamed=True, scribed=False).select_related("prompt"):
            prompt, said = answer.prompt, " ".join(" ".join(answer.values).split())
            if prompt.kind == "try":
                opening, closing = "Chose to try: ", ""
            else:
                opening, closing = f"{prompt.text} ", " (scribed)" if answer.scribed else ""
            fitting = [
                line
                for line in lines
                if line.startswith(opening) and line.endswith(" (scribed)") == bool(closing)
            ]
            exact = [line for line in fitting or lines if said and f"“{said}”" in line]
            if found := get_close_matches(f"{opening}“{said}”{closing}", exact or fitting, 1, 0):
                yield str(answer.pk), found[0]


def _in_batches(rows: Any) -> Any:
    """With no cursor left open, since the caller writes to the same table."""
    ids = list(rows.values_list("pk", flat=True))
    for start in range(0, len(ids), 200):
        yield from rows.filter(pk__in=ids[start : start + 200])


def _visits(sitting: Any) -> list[Any]:
    return list(sitting.visits.select_related("client", "note"))


def _is_signed(visit: Any) -> bool:
    return hasattr(visit, "note") and visit.note.signed_at is not None


def _as_stored(visit: Any) -> Stay | None:
    return Stay(visit.starts_at, visit.ends_at, 60 * visit.minutes) if visit.minutes else None


def _joined(parts: list[Stay | None]) -> Stay | None:
    if not (stays := [stay for stay in parts if stay]):
        return None
    return Stay(stays[0].starts_at, stays[-1].ends_at, sum(stay.seconds for stay in stays))


def _size_as_signed(visits: list[Any]) -> int:
    """A signed note counts peers who have since been erased, or corrected to absent."""
    headers = (visit.note.signed[0][1][-1] for visit in visits if _is_signed(visit))
    sizes = [int(found[1]) for line in headers if (found := re.search(r"group of (\d+)\.$", line))]
    return max(sizes, default=0) - sum(hasattr(v, "note") and not v.minutes for v in visits)


def _byline(author: Any, moment: datetime) -> str:
    local = moment.astimezone(ZoneInfo(author.organisation.time_zone))
    return f"{author.name}, {date_format(local, 'j F Y, H:i')}"


def fill_in(apps: Any, editor: Any) -> None:
    alias = editor.connection.alias
    sessions = apps.get_model("sessions_app.Session").objects.using(alias).select_related("group")
    for session in _in_batches(sessions.filter(stage__in=["play", "debrief", "ended"])):
        FromTheLog(apps, alias, session).run()
    for step in (WithoutALog, MembershipDates, SignedNotes):
        step(apps, alias).run()


class Migration(migrations.Migration):
    dependencies = [("records", "0005_meetings"), ("debrief", "0008_asked")]
    operations = [migrations.RunPython(fill_in)]
