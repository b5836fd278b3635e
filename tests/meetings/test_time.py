"""Only time that the group was there for is counted."""

from datetime import UTC, date, datetime, timedelta

import pytest
from celery import Celery
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from aside.clock_watch import ClockWatch, SteadyScheduler
from debrief import leading
from debrief.reports.building import build_report
from debrief.reports.group import build_group_report
from people.models import Action
from people.refusals import Refused
from records import meetings
from records.oversight.overview import overview
from sessions_app import attendance, stages, sweeping, timekeeping
from sessions_app.meetings import stretches
from tests.cast import Lesson, Therapy

JANUARY = date(2027, 1, 1), date(2027, 1, 31)


def minutes_of(lesson):
    return [figure.number for figure in build_report(lesson.teacher, lesson.id).figures[:2]]


@pytest.mark.parametrize("noticed_by", ["sweep", "move", "end", "today"])
def test_a_session_that_nobody_ended_closes_at_its_last_move(
    teacher, later, browser_of, noticed_by
):
    lesson = Lesson(teacher).open().start()
    later(minutes=12)
    lesson.move("gm", "scene")
    later(weeks=1)
    if noticed_by == "sweep":
        sweeping.sweep_timers()
    elif noticed_by == "move":
        with pytest.raises(Refused, match="has ended"):
            lesson.move("Ana", "open", text="Still here?")
    elif noticed_by == "end":
        stages.end_session(teacher, lesson.id)
    else:
        assert "Happening now" not in browser_of(teacher).get("/").text
    assert lesson.session.stage == "ended"
    assert minutes_of(lesson) == [12, 0]
    assert overview(teacher, *JANUARY, suppress=False).months[0].play_minutes == 12
    assert teacher.organisation.audit.filter(action=Action.SESSION_ABANDON).count() == 1


def test_a_game_that_the_clock_wound_up_in_an_empty_room_counts_no_further(teacher, later):
    lesson = Lesson(teacher).open().start()
    later(minutes=10)
    lesson.play_scene()
    for _ in range(10):
        later(minutes=10)
        sweeping.sweep_timers()
    assert (lesson.session.stage, minutes_of(lesson)) == ("ended", [10, 0])


def test_moves_alone_keep_a_long_game_open(teacher, later):
    lesson = Lesson(teacher, play_minutes=180).open().start()
    for _ in range(2):
        later(minutes=80)
        sweeping.sweep_timers()
        lesson.play_scene()
    stages.end_session(teacher, lesson.id)
    assert minutes_of(lesson) == [160, 0]


def test_a_lobby_from_last_week_is_not_happening_now(teacher, later, browser_of):
    Lesson(teacher).open()
    assert "Happening now" in browser_of(teacher).get("/").text
    later(weeks=1)
    page = browser_of(teacher).get("/").text
    assert ("Happening now" in page, "Opened, but never played" in page) == (False, True)


def test_an_hour_of_talk_counts(group, teacher, later, service_log):
    group.open().start()
    later(minutes=20)
    group.debrief()
    later(minutes=65)
    sweeping.sweep_timers()
    group.end()
    assert (minutes_of(group), service_log("minutes")[0]) == ([20, 65], (85,))


def test_marks_show_that_the_group_is_there(group, later, service_log):
    goal = group.goal("Ana")
    group.open().start()
    for minutes in (12, 13):
        later(minutes=minutes)
        group.mark(goal, "independent")
    later(days=3)
    assert service_log("client", "minutes")[0] == ("Ana Díaz", 25)


def test_the_time_after_the_only_client_left_is_not_counted(teacher, later):
    alone = Therapy(teacher, names="Ana Díaz").open()
    stages.start_play(teacher, alone.id)
    later(minutes=10)
    attendance.mark(teacher, alone.id, alone.participant("Ana").pk, "left")
    later(minutes=15)
    alone.end()
    assert minutes_of(alone) == [10, 0]


def test_sessions_that_overlap_lose_nothing_and_must_be_corrected(
    group, teacher, later, service_log, sign, browser_of
):
    group.open().start()
    later(minutes=20)
    second = group.again().open().start()
    later(minutes=25)
    note = second.end()["Ana"]
    first = group.end()["Ana"].visit.meeting
    assert service_log("start", "minutes")[::4] == [("09:00", 45), ("09:20", 25)]
    assert "is also recorded at" in browser_of(teacher).get(f"/sessions/{group.id}/report/").text
    with pytest.raises(Refused, match="also recorded at “A seat at lunch” from 09:00 to 09:45"):
        sign(note)
    meetings.correct(teacher, first.pk, play_minutes=20)
    assert "09:20 to 09:45 (25 min)" in sign(note)


def test_dates_select_by_the_day_held_in_the_schools_zone(teacher, later, service_log):
    group = Therapy(teacher, starts_at=timezone.now() - timedelta(days=3))
    later(hours=11)  # the 5th in UTC
    group.open().start().end()
    for day, held in ((1, 0), (4, 1), (5, 0)):
        days = (date(2027, 1, day),) * 2
        assert len(build_group_report(teacher, group.group.pk, *days).sessions) == held
        assert service_log("date", days=days) == [("2027-01-04",)] * 4 * held


@pytest.mark.parametrize("watched", [True, False])
def test_a_clock_set_back_costs_no_minutes_and_stretches_no_timer(teacher, later, watched):
    group = Therapy(teacher, real_dice=False).open().start()
    group.pace(contest_seconds=5)
    later(minutes=10)
    group.begin_scene()
    group.move("Cy", "object", thought=2)
    watch = ClockWatch()
    later(hours=-1)
    if watched:
        jump = watch.jump()
        timekeeping.clock_jumped(*jump)
        timekeeping.clock_jumped(*jump)  # being told twice changes nothing
    now = timezone.now()
    assert group.table.timer_countdown.remaining(now) == 5
    assert group.table.clock.remaining(now) == group.session.clock.remaining(now) == 20 * 60
    later(minutes=15)
    visit = group.end()["Ana"].visit
    assert (visit.minutes, timezone.now() - visit.starts_at) == (25, timedelta(minutes=25))


def test_a_laptops_sleep_is_not_therapy_and_takes_nothing_from_play(group, later):
    group.open().start()
    later(minutes=10)
    watch = ClockWatch()
    later(seconds=1)
    assert watch.jump() is None
    later(minutes=10)
    timekeeping.clock_jumped(*watch.jump())
    assert round(group.table.clock.remaining(timezone.now()) / 60) == 20
    later(minutes=5)
    assert group.end()["Ana"].visit.minutes == 15
    log = build_report(group.teacher, group.id).tables[0].log
    assert any("asleep for 10 min" in line.summary for line in log)


def test_every_sweep_goes_on_after_the_clock_is_set_back(later):
    app, ran = Celery(set_as_current=False), []
    app.conf.beat_schedule = {name: {"task": name, "schedule": 5} for name in ("one", "other")}
    scheduler = SteadyScheduler(app)
    scheduler.apply_entry = lambda entry, producer=None: ran.append(entry.name)
    scheduler.producer = None
    scheduler.tick()
    later(hours=-1)
    for _ in range(12):
        scheduler.tick()
        scheduler.tick()
        later(seconds=1)
    assert sorted(ran) == ["one", "one", "other", "other"]


@pytest.mark.parametrize("debriefed", [True, False])
def test_a_draft_speaks_of_a_debrief_only_if_there_was_one(group, teacher, text, debriefed):
    group.open().start().debrief()
    if debriefed:
        leading.go_to_phase(teacher, group.id, 1)
    draft = text(group.end()["Ana"])
    assert ("Role-played" in draft, "debriefed" in draft) == (True, debriefed)


@given(
    st.lists(st.tuples(st.integers(0, 30), st.frozensets(st.integers(0, 2))), min_size=1),
    st.integers(0, 200),
    st.integers(0, 60),
)
def test_taking_time_out_removes_just_those_minutes(changes, start, length):
    def at(minute):
        return datetime.fromtimestamp(minute * 60, UTC)

    so_far, register = [], []
    for minutes, here in changes:
        so_far = stretches.changed(so_far, at(len(register)), "play", here)
        register += [here] * minutes
    cut = stretches.without(so_far, at(start), at(start + length))
    stays = stretches.totals(cut, at(len(register))).stays
    for who in range(3):
        gone = range(start, start + length)
        minutes = sum(who in here and n not in gone for n, here in enumerate(register))
        assert (stays[who].seconds if who in stays else 0) == 60 * minutes
