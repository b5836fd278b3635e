"""Drives a group through a term of slips, and checks every record against a simple model."""

import itertools
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, date, datetime, timedelta

import time_machine
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from debrief import leading
from debrief.reports.building import build_report
from debrief.reports.group import build_group_report
from records import documents, meetings, notes, visits
from records.oversight.overview import overview
from sessions_app import attendance, clock, stages, sweeping, timekeeping
from sessions_app.models import Meeting
from tests.cast import Lesson, make_staff
from tests.meetings.model import MINUTE, Met, Stay, Tick

NAMES = ("Ana", "Ben", "Cy")
ZONES = ("America/Los_Angeles", "Europe/London", "Asia/Kolkata", "Pacific/Auckland")
# Near the end of a month, and of winter time in Europe.
FIRST = datetime(2027, 3, 27, tzinfo=UTC)
ALWAYS = date(2027, 1, 1), date(2027, 12, 31)
DAY, LONGEST_QUIET = timedelta(days=1), timedelta(minutes=90)
names, which, schools = st.sampled_from(NAMES), st.integers(0, 9), itertools.count()
seen = Counter()


def under_way(*stages):
    return precondition(lambda self: self.stage in (stages or ("play", "debrief")))


between_sessions = precondition(lambda self: self.stage is None)
after_a_meeting = precondition(lambda self: self.stage is None and self.met)


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack, self.stage, self.lesson = ExitStack(), None, None
        self.met, self.signed, self.days_used = [], {}, itertools.count(1)

    def teardown(self):
        try:
            if self.stage:
                self.end()
                self.everything_agrees()
        finally:
            self.stack.close()

    @initialize(
        zone=st.sampled_from(ZONES),
        hour=st.integers(0, 23),
        kind=st.sampled_from(["therapy", "therapy", "class"]),
    )
    def set_up(self, zone, hour, kind):
        self.time = self.stack.enter_context(
            time_machine.travel(FIRST + timedelta(hours=hour, minutes=50), tick=False)
        )
        self.staff = make_staff(f"teacher{next(schools)}")
        self.school, self.staff.organisation.time_zone = self.staff.organisation, zone
        self.school.save()
        self.template = Lesson(self.staff, "\n".join(NAMES), kind, play_minutes=180, mode="screen")
        self.students = {s.preferred_name: s.pk for s in self.template.group.students.all()}
        self.start(absent=set())

    # What the group does

    @between_sessions
    @rule(absent=st.sets(names, max_size=1))
    def start(self, absent):
        self.time.shift(2 * DAY)
        self.lesson = self.template.again().open()
        for name in absent:
            attendance.mark(self.staff, self.lesson.id, self.lesson.participant(name).pk, "absent")
        stages.start_play(self.staff, self.lesson.id)
        self.absent, self.gone = set(absent), dict.fromkeys(absent, FIRST - DAY)
        self.begin(Met(timezone.now(), self.lesson.id), "play")

    @precondition(lambda self: self.stage and self.played() < 80)
    @rule(minutes=st.sampled_from([1, 2, 7, 25, 65]))
    def talk(self, minutes):
        self.tick(minutes)
        self.time.shift(minutes * MINUTE)
        self.sweep()

    @under_way()
    @rule()
    def pause_or_restart(self):
        (clock.resume if self.paused else clock.pause)(self.staff, self.lesson.id)
        self.paused = not self.paused
        self.acted()

    @under_way()
    @rule(
        name=names, now=st.sampled_from(["here", "here", "all_along", "absent", "absent", "left"])
    )
    def mark(self, name, now):
        attendance.mark(self.staff, self.lesson.id, self.lesson.participant(name).pk, now)
        if now in ("absent", "left"):
            self.gone.setdefault(name, timezone.now())
            self.absent |= {name} if now == "absent" else set()
        elif (since := self.gone.pop(name, None)) and (name in self.absent or now != "here"):
            self.absent.discard(name)
            slip = now != "here" or timedelta() <= timezone.now() - since <= 2 * MINUTE
            seen["slip" if slip else "latecomer"] += 1
            for tick in self.ticks:
                if not slip:
                    tick.here.discard(name)
                elif tick.at >= since:
                    tick.here.add(name)
        self.acted()

    @precondition(lambda self: self.stage and self.played() < 80)
    @rule()
    def fire_drill(self):
        for name in NAMES:
            self.mark(name, "left")
        self.talk(7)
        if self.stage:
            self.mark("Ana", "here")

    @under_way("play")
    @rule()
    def stop_play(self):
        self.lesson.debrief()
        self.stage, self.paused = "debrief", False
        self.acted()

    @precondition(lambda self: self.stage == "debrief" and not self.now.debriefed)
    @rule()
    def go_on_with_the_debrief(self):
        leading.go_to_phase(self.staff, self.lesson.id, self.now.number % 2 + 1)
        self.now.debriefed, self.paused = True, False
        self.acted()

    @under_way()
    @rule()
    def end(self):
        stages.end_session(self.staff, self.lesson.id)
        self.acted()
        self.close(self.ticks)

    @under_way()
    @rule(days=st.sampled_from([1, 7]), then=st.sampled_from(["sweep", "end"]))
    def walk_away(self, days, then):
        self.time.shift(days * DAY)
        if then == "end":
            stages.end_session(self.staff, self.lesson.id)
        self.sweep()

    @after_a_meeting
    @rule(after=st.sampled_from([MINUTE, 5 * MINUTE, DAY]))
    def resume(self, after):
        last = [met for met in self.met if met.session == self.lesson.id][-1]
        # Clear of any minutes that a correction has added, since nobody is in two places.
        self.time.move_to(max(timezone.now(), *(met.end for met in self.met)) + after)
        visits.resume_debrief(self.staff, self.lesson.id)
        if last.voided or timezone.now() - last.end > 60 * MINUTE:
            last, self.absent = Met(timezone.now(), last.session, last.number + 1), set(self.gone)
        seen["same meeting" if last in self.met else "second day"] += 1
        self.begin(last, "debrief")

    # What the computer does

    @under_way()
    @rule(minutes=st.sampled_from([10, 120]))
    def sleep(self, minutes):
        self.jump(minutes * MINUTE)
        self.sweep()

    @precondition(lambda self: self.stage and not self.set_back)
    @rule()
    def set_the_clock_back(self):
        by, self.set_back = -187 * MINUTE, True
        if any(met.end > self.now.start + by for met in self.met if met is not self.now):
            return
        self.jump(by)
        self.now.move(by)
        self.active += by
        self.gone = {name: since + by for name, since in self.gone.items()}
        for tick in self.ticks:
            tick.at += by

    # What is put right afterwards

    @between_sessions
    @rule(minutes=st.fixed_dictionaries({"Ana": st.just(30), "Ben": st.sampled_from([0, 20])}))
    def log_on_paper(self, minutes):
        start = FIRST - next(self.days_used) * DAY
        spent = {self.students[name]: n for name, n in minutes.items()}
        about = {"group": self.template.group.pk, "title": "Cards", "starts_at": start}
        meetings.log_on_paper(self.staff, **about, minutes=spent, debrief_minutes=10)
        stays = {name: Stay(start, start + n * MINUTE, n) for name, n in minutes.items() if n}
        self.met.append(Met(start, None, 0, 20, 10, True, stays=stays))

    @after_a_meeting
    @rule(index=which, name=names, minutes=st.sampled_from([0, 5, 45]))
    def correct_minutes(self, index, name, minutes):
        met = self.met[index % len(self.met)]
        if not (met.voided or self.followed_closely(met)):
            meetings.correct(self.staff, self.row(met).pk, minutes={self.students[name]: minutes})
            met.correct(name, minutes)
            seen["corrected"] += 1

    @after_a_meeting
    @rule(index=which)
    def move(self, index):
        met, start = self.met[index % len(self.met)], FIRST - next(self.days_used) * DAY
        if not (met.voided or met.number):
            meetings.correct(self.staff, self.row(met).pk, starts_at=start)
            met.move(start - met.start)
            seen["moved"] += 1

    @after_a_meeting
    @rule(index=which)
    def void_or_restore(self, index):
        met = self.met[index % len(self.met)]
        meetings.set_voided(self.staff, self.row(met).pk, not met.voided)
        met.voided = not met.voided
        seen["voided"] += 1

    @after_a_meeting
    @rule()
    def sign_notes(self):
        for note in notes.unsigned(self.staff):
            notes.save_draft(self.staff, note.pk, assessment="Settled.")
            self.signed[note.pk] = documents.note_text(notes.sign(self.staff, note.pk))

    # The checks

    @precondition(lambda self: self.lesson and self.stage is None)
    @invariant()
    def everything_agrees(self):
        counted = sorted((m for m in self.met if not m.voided), key=lambda m: (m.start, m.number))
        self.check_report([met for met in self.met if met.session == self.lesson.id])
        self.check_group_report(counted)
        self.check_overview([met for met in counted if met.stays])
        if self.template.group.is_therapy:
            self.check_service_log(counted)
            self.check_notes()

    def check_report(self, its):
        report, shown = build_report(self.staff, self.lesson.id), [m for m in its if not m.voided]
        assert report.voided == (not shown)
        shown = shown or its
        play, debrief, present = (figure.number for figure in report.figures[:3])
        assert (play, debrief) == (sum(m.play for m in shown), sum(m.debrief for m in shown))
        assert present == len({name for met in shown for name in met.stays})
        assert [(m.starts_at, m.ends_at) for m in report.meetings] == [
            (self.local(m.start), self.local(m.end)) for m in shown
        ]
        minutes = {name: sum(met.minutes(name) for met in shown) for name in NAMES}
        assert {person.name: person.minutes for person in report.people} == minutes
        said = [line.summary for line in report.tables[0].log]
        ends = sum("session ended" in line or "was closed" in line for line in said)
        assert ends == 1 + said.count("The debrief was resumed.") >= len(its)

    def check_group_report(self, counted):
        report = build_group_report(self.staff, self.template.group.pk, *ALWAYS)
        assert [
            (h.date, h.present, h.play_minutes, h.debrief_minutes) for h in report.sessions
        ] == [(self.day(met.start), len(met.stays), met.play, met.debrief) for met in counted]
        assert {p.name: (p.listed, p.attended, p.minutes) for p in report.people} == {
            name: (
                len(counted),
                sum(name in met.stays for met in counted),
                sum(met.minutes(name) for met in counted),
            )
            for name in NAMES
            if counted
        }

    def check_overview(self, held):
        found = overview(self.staff, date(2027, 2, 1), date(2027, 6, 1), suppress=False)
        talked = {met.session for met in self.met if met.debriefed and not met.voided}
        for month in found.months:
            its = [met for met in held if self.day(met.start).startswith(month.month)]
            firsts = [met for met in its if not met.number]
            assert (month.sessions, month.play_minutes, month.debrief_minutes) == (
                len(firsts),
                sum(met.play for met in its),
                sum(met.debrief for met in its),
            )
            assert month.debriefs_skipped == sum(met.session not in talked for met in firsts)

    def check_service_log(self, counted):
        rows = documents.service_log(self.staff, None, *ALWAYS).data
        began = {
            (id(m), n): m.stays[n].start if n in m.stays else m.start
            for m in counted
            for n in NAMES
        }
        assert [
            (r["client"], f"{r['date']} {r['start']}", r["minutes"], r["group_size"]) for r in rows
        ] == [
            (
                name,
                f"{self.local(began[id(m), name]):%Y-%m-%d %H:%M}",
                m.minutes(name),
                len(m.stays),
            )
            for m in counted
            for name in NAMES
        ]

    def check_notes(self):
        for met in self.met:
            found = notes.notes_of(self.staff).of(self.row(met))
            by_name = {note.visit.client.student.name: note for note in found}
            assert by_name.keys() >= met.stays.keys()
            for name, note in by_name.items():
                text = documents.note_text(note)
                assert text.startswith(self.signed.get(note.pk, ""))
                true = self.attendance(met, name)
                claims = [line for line in text.splitlines() if self.is_attendance(line)]
                assert claims[-1].removeprefix("Now: ") == true
                seen["addendum"] += len(claims) > 1
                if note.pk not in self.signed and met.session and not met.number:
                    assert ("then debriefed it" in text) == met.debriefed

    def attendance(self, met, name):
        if met.voided:
            return "This meeting was voided, and counts in no totals."
        if name not in met.stays:
            return "Absent."
        start, end = self.local(met.stays[name].start), self.local(met.stays[name].end)
        size = f"group of {len(met.stays)}" if len(met.stays) > 1 else "one-to-one"
        when = f"{start.day} {start:%B %Y, %H:%M} to {end:%H:%M}"
        return f"{when} ({met.minutes(name)} min), {size}."

    def is_attendance(self, line):
        return not line.startswith("Was:") and any(
            sign in line for sign in (" min), ", "Absent.", "was voided")
        )

    # The model's bookkeeping

    def begin(self, met, stage):
        self.met += [] if any(met is each for each in self.met) else [met]
        self.now, self.stage, self.paused, self.set_back, self.ticks = met, stage, False, False, []
        self.acted()

    def tick(self, minutes):
        doing = "paused" if self.paused else self.stage
        self.ticks.append(Tick(timezone.now(), minutes, doing, set(NAMES) - self.gone.keys()))

    def acted(self):
        self.tick(0)
        self.active, self.witnessed = timezone.now(), len(self.ticks)

    def played(self):
        return sum(tick.minutes for tick in self.ticks if tick.doing == "play")

    def jump(self, by):
        before = timezone.now()
        self.time.shift(by)
        timekeeping.clock_jumped(before, timezone.now())
        seen["slept" if by > timedelta() else "set back"] += 1

    def sweep(self):
        sweeping.sweep_timers()
        if timezone.now() - self.active > LONGEST_QUIET:
            self.close(self.ticks[: self.witnessed])
            seen["left running"] += 1
        assert self.lesson.session.stage == (self.stage or "ended")

    def close(self, ticks):
        for tick in ticks:
            tick.here -= self.absent
        self.now.count(ticks)
        self.stage = None

    def followed_closely(self, met):
        return any(met.start <= m.start < met.end + 60 * MINUTE for m in self.met if m is not met)

    def row(self, met):
        which = {"session": met.session, "number": met.number}
        return Meeting.objects.get(group=self.template.group, starts_at=met.start, **which)

    def local(self, moment):
        return moment.astimezone(self.school.zone)

    def day(self, moment):
        return f"{self.local(moment):%Y-%m-%d}"


def test_reports_logs_and_notes_agree_with_a_model_and_each_other(transactional_db):
    seen.clear()
    examples = max(settings().max_examples // 4, 25)
    run_state_machine_as_test(
        Term,
        settings=settings(
            max_examples=examples,
            stateful_step_count=30,
            suppress_health_check=list(HealthCheck),
            phases=[Phase.generate],
        ),
    )
    assert len(+seen) >= 8


def test_one_term_with_every_slip_in_it(transactional_db):
    seen.clear()
    term = Term()
    try:
        term.set_up(zone="Pacific/Auckland", hour=10, kind="therapy")
        for step, *choices in (
            (term.talk, 7), (term.mark, "Ana", "absent"), (term.talk, 1),
            (term.mark, "Ana", "here"), (term.mark, "Ben", "absent"), (term.talk, 7),
            (term.mark, "Ben", "here"),
            (term.sleep, 10), (term.set_the_clock_back,), (term.pause_or_restart,), (term.talk, 2),
            (term.mark, "Cy", "left"), (term.end,), (term.sign_notes,), (term.resume, MINUTE),
            (term.go_on_with_the_debrief,), (term.talk, 65), (term.end,), (term.resume, DAY),
            (term.talk, 25), (term.mark, "Cy", "here"), (term.talk, 25), (term.walk_away, 7, "end"),
            (term.log_on_paper, {"Ana": 30, "Ben": 0}), (term.correct_minutes, 0, "Ben", 45),
            (term.move, 0), (term.void_or_restore, 1),
        ):  # fmt: skip
            step(*choices)
            if term.stage is None:
                term.everything_agrees()
    finally:
        term.teardown()
    assert set(+seen) == {
        "slip", "latecomer", "same meeting", "second day", "slept", "set back", "left running",
        "corrected", "moved", "voided", "addendum",
    }  # fmt: skip
