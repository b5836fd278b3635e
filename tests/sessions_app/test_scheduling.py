from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
from django.utils import timezone

from people import groups
from people.refusals import Invalid
from sessions_app import calendar, feed, reminding, scheduling
from sessions_app.models import Session
from tests.cast import Lesson

CHICAGO = ZoneInfo("America/Chicago")
START = datetime(2027, 3, 7, 15, tzinfo=CHICAGO)


@pytest.fixture
def series(teacher, time_machine):
    """Six Sundays, across the start of daylight saving."""
    time_machine.move_to(datetime(2027, 3, 1, tzinfo=UTC))
    return Lesson(teacher, starts_at=START, repeat_until=date(2027, 4, 11))


def weeks():
    return list(Session.objects.order_by("starts_at"))


def events(teacher):
    if not teacher.feed_key:
        feed.set_feed(teacher, True)
    found = icalendar.Calendar.from_ical(feed.feed(teacher.feed_key)).events
    assert len({event["uid"] for event in found}) == len(found)
    return {str(event["uid"]): event for event in found}


def test_a_series_keeps_its_hour_across_daylight_saving_on_the_page_and_in_the_feed(
    series, teacher, browser_of
):
    expected = [datetime(2027, 3, 7, 21, tzinfo=UTC), datetime(2027, 3, 14, 20, tzinfo=UTC)]
    assert [session.starts_at for session in weeks()[:2]] == expected
    assert sorted(event.start for event in events(teacher).values())[:2] == expected
    for day in ("07", "14"):
        assert "15:00–16:00" in browser_of(teacher).get(f"/calendar/?week=2027-03-{day}").text
    assert len({session.title for session in weeks()}) == 6


def test_moving_one_and_cancelling_one_keeps_their_uids_and_raises_their_sequence(series, teacher):
    before, (_, moved, cancelled, *_) = events(teacher), weeks()
    later = moved.starts_at + timedelta(days=1)
    scheduling.reschedule(teacher, moved.pk, **series.plan | {"starts_at": later})
    scheduling.cancel(teacher, cancelled.pk)
    after = events(teacher)
    assert after.keys() == before.keys()
    changed = {uid for uid in after if after[uid]["sequence"] > before[uid]["sequence"]}
    assert changed == {f"{moved.pk}@aside", f"{cancelled.pk}@aside"}
    assert after[f"{moved.pk}@aside"].start == later
    assert after[f"{cancelled.pk}@aside"]["status"] == "CANCELLED"


def test_the_rest_of_a_series_moves_or_goes_together(series, teacher):
    monday = datetime(2027, 3, 8, 9, tzinfo=CHICAGO)
    scheduling.reschedule(teacher, series.id, rest=True, **series.plan | {"starts_at": monday})
    assert {f"{s.starts_at.astimezone(CHICAGO):%a %H:%M}" for s in weeks()} == {"Mon 09:00"}
    scheduling.cancel(teacher, weeks()[2].pk, rest=True)
    assert len(weeks()) == 2


def test_a_series_skips_holidays(teacher):
    calendar.add_holiday(
        teacher, name="Spring", first_day=date(2027, 3, 13), last_day=date(2027, 3, 21)
    )
    Lesson(teacher, starts_at=START, repeat_until=date(2027, 3, 28))
    assert [session.starts_at.day for session in weeks()] == [7, 28]


def test_the_feed_names_no_student_and_can_be_revoked(teacher, browser_of):
    named, therapy = Lesson(teacher), Lesson(teacher, kind="therapy")
    groups.update_group(teacher, named.group.pk, name="Ana and friends")
    groups.update_group(teacher, therapy.group.pk, name="Anxiety group")
    Lesson(teacher, names="Eve")
    summaries = sorted(event["summary"] for event in events(teacher).values())
    assert summaries == ["Aside session", "Aside session", "Sample group: A seat at lunch"]
    address = f"/calendar/{teacher.feed_key}.ics"
    assert browser_of().get(address).status_code == 200
    assert browser_of(REMOTE_ADDR="192.0.2.9").get(address).status_code == 404
    feed.set_feed(teacher, True)
    assert browser_of().get(address).status_code == 404


def test_a_copied_lesson_warns_of_a_clash_but_not_of_a_colleagues(teacher, stranger, browser_of):
    lesson, _theirs = (
        Lesson(teacher, starts_at=START, lead="Sam"),
        Lesson(stranger, starts_at=START),
    )
    other = groups.create_group(teacher, name="Other group", names="Eve")
    assert not calendar.clashes(teacher, [lesson.session])
    form = {"group": other.pk, "date": "2027-03-07", "time": "15:30"}
    page = browser_of(teacher).post(f"/sessions/{lesson.id}/copy/", form, follow=True).text
    assert "This clashes with Sample group" in page
    assert other.sessions.get().lesson == lesson.session.lesson


@pytest.mark.parametrize(
    ("timing", "minutes", "lasts"),
    [("standard", (0, 30, 30), 60), ("one_period", (5, 18, 21), 50), ("two_days", (0, 30, 30), 32)],
)
def test_the_timing_plans(teacher, timing, minutes, lasts):
    session = Lesson(teacher, starts_at=START, timing=timing, play_minutes=7).session
    assert (session.briefing_minutes, session.play_minutes, session.debrief_minutes) == minutes
    assert session.ends_at - START == timedelta(minutes=lasts)
    assert bool(session.debrief_at) == (timing == "two_days")


def test_a_bell_that_leaves_no_play_is_refused(teacher):
    with pytest.raises(Invalid, match="no time to play"):
        Lesson(teacher, starts_at=START, ends_by=START + timedelta(minutes=30))


def test_a_scenario_that_mentions_an_avoided_topic_is_flagged(teacher, browser_of):
    lesson = Lesson(teacher)
    groups.update_group(teacher, lesson.group.pk, name="9B", avoid="Lunch, divorce")
    assert "group avoids: Lunch." in browser_of(teacher).get(f"/sessions/{lesson.id}/").text


def test_a_reminder_is_sent_once_for_each_time_and_only_where_mail_is_set_up(
    teacher, settings, delivered
):
    settings.MAIL_IS_SET_UP = False
    lesson = Lesson(teacher, starts_at=timezone.now() + timedelta(hours=3))
    Lesson(teacher, starts_at=timezone.now() + timedelta(days=3))
    reminding.send_reminders()
    assert not delivered()
    settings.MAIL_IS_SET_UP = True
    reminding.send_reminders()
    reminding.send_reminders()
    assert [mail.to for mail in delivered()] == [[teacher.email]]
    later = {"starts_at": timezone.now() + timedelta(hours=4)}
    scheduling.reschedule(teacher, lesson.id, **lesson.plan | later)
    reminding.send_reminders()
    assert len(delivered()) == 2
