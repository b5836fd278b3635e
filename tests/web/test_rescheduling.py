"""Change or move, from the page as a browser would send it."""

import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from debrief.frameworks import authoring as frameworks
from people import groups
from people.models import Action, AuditEntry
from records import caseload
from sessions_app import calendar, scheduling
from sessions_app.content import authoring
from sessions_app.models import Session
from tests.cast import Lesson, Therapy
from tests.forms import forms_of, main_form

CHICAGO = ZoneInfo("America/Chicago")
MONDAY = datetime(2027, 3, 1, 9, tzinfo=CHICAGO)
DAY, WEEK = timedelta(days=1), timedelta(weeks=1)


@pytest.fixture
def client(teacher, browser_of, time_machine):
    time_machine.move_to(datetime(2027, 2, 1, tzinfo=UTC))
    return browser_of(teacher)


@pytest.fixture
def series(teacher, client):
    """Five Mondays, across the start of daylight saving."""
    return Lesson(teacher, starts_at=MONDAY, timing="two_days", repeat_until=date(2027, 3, 29))


def change(client, session_id, page=None, button=None, **changes):
    url = f"/sessions/{session_id}/edit/"
    form = main_form(page or client.get(url).text)
    return client.post(url, form.pressed(button) | changes, follow=True).text


def move_series(client, session_id, **changes):
    preview = change(client, session_id, rest="on", **changes)
    return change(client, session_id, preview, "Change the series")


def sessions():
    return list(Session.objects.order_by("starts_at"))


def days(field="starts_at"):
    return [f"{getattr(each, field).astimezone(CHICAGO):%a %d %H}" for each in sessions()]


@pytest.mark.parametrize("zone", ["America/New_York", "Europe/London", "Asia/Kathmandu"])
def test_one_periods_bell_goes_with_its_start(teacher, client, zone):
    teacher.organisation.time_zone = zone
    teacher.organisation.save()
    start = datetime(2027, 6, 7, 9, tzinfo=ZoneInfo(zone))
    lesson = Lesson(teacher, starts_at=start, timing="one_period")
    assert "Bell at 09:50" in change(client, lesson.id, date="2027-12-07")
    assert "Bell at 11:50" in change(client, lesson.id, time="11:00")


def test_a_bell_or_second_day_that_is_shown_is_saved_as_shown(teacher, client):
    bell, second = MONDAY + timedelta(hours=1), MONDAY + timedelta(days=3, hours=4)
    lesson = Lesson(teacher, starts_at=MONDAY, timing="two_days", ends_by=bell, debrief_at=second)
    page = change(client, lesson.id, date="2027-03-02", time="09:10")
    assert "Moved from Monday 1 March, 09:00." in page
    assert (lesson.session.ends_by, lesson.session.debrief_at) == (bell + DAY, second)
    assert "bell has to come after the start" in change(client, lesson.id, time="13:00")
    assert "debrief has to come after" in change(client, lesson.id, date="2027-03-08")


def test_a_session_keeps_its_words_until_the_newer_ones_are_asked_for(teacher, client):
    mine = authoring.copy_scenario(teacher, "a-seat-at-lunch")
    lesson = Lesson(teacher, starts_at=MONDAY, scenario=mine.id)
    assert "newer words" not in client.get(f"/sessions/{lesson.id}/edit/").text
    authoring.edit_scenario(teacher, mine.id, authoring.portable(mine) | {"title": "Edited"})
    before = lesson.session.copy_id
    change(client, lesson.id, time="10:00")
    scheduling.reschedule(teacher, lesson.id, **lesson.plan)
    assert (lesson.session.copy_id, lesson.session.starts_at) == (before, MONDAY)
    change(client, lesson.id, lead="Sam")
    assert lesson.session.title == mine.title
    change(client, lesson.id, newer_words="on")
    assert lesson.session.title == "Edited"
    authoring.delete_scenario(teacher, mine.id)
    assert "They have their tray" in change(client, lesson.id, time="11:00", pronouns="they")


def test_an_older_tab_asks_before_it_undoes_a_move(teacher, client):
    lesson = Lesson(teacher, starts_at=MONDAY)
    older = client.get(f"/sessions/{lesson.id}/edit/").text
    change(client, lesson.id, date="2027-03-03")
    asked = change(client, lesson.id, older, lead="Sam")
    assert "on Wednesday 3 March, 09:00. Save again" in asked
    assert days() == ["Wed 03 09"]
    change(client, lesson.id, asked)
    assert (days(), lesson.session.lesson.lead) == (["Mon 01 09"], "Sam")


def test_a_series_moves_after_a_preview_and_round_holidays_and_lone_moves(teacher, client, series):
    calendar.add_holiday(teacher, name="Fair day", first_day=date(2027, 3, 19))
    change(client, sessions()[1].pk, date="2027-03-09", time="14:00")
    before = days()
    preview = change(client, series.id, date="2027-03-05", rest="on")
    assert "Put off until after Fair day" in preview
    assert "moved it on its own" in preview
    assert "Nothing is saved yet" in change(client, series.id, preview, "Change the", time="10:00")
    assert days() == before
    assert "4 sessions were moved" in change(client, series.id, preview, "Change the series")
    assert days() == ["Fri 05 09", "Tue 09 14", "Fri 26 09", "Fri 02 09", "Fri 09 09"]
    assert days("debrief_at") == ["Mon 08 09", "Wed 10 14", "Mon 29 09", "Mon 05 09", "Mon 12 09"]
    assert AuditEntry.objects.filter(action=Action.SESSION_MOVE).count() == 1 + 5


def test_the_rest_can_follow_afterwards_and_all_can_be_moved_back(client, series):
    before = days()
    change(client, series.id, date="2027-03-03")
    move_series(client, series.id)
    assert {day[:3] for day in days()} == {"Wed"}
    change(client, sessions()[2].pk, time="13:00")
    change(client, sessions()[2].pk, time="09:00")
    move_series(client, series.id, date="2027-03-01")
    assert days() == before


def test_a_series_that_goes_round_a_holiday_can_be_moved_back(teacher, client):
    calendar.add_holiday(teacher, name="Break", first_day=date(2027, 3, 15))
    lesson = Lesson(teacher, starts_at=MONDAY, repeat_until=date(2027, 4, 12))
    scheduling.cancel(teacher, sessions()[3].pk)
    before = days()
    assert "Put off" not in change(client, lesson.id, time="10:00", rest="on")
    move_series(client, lesson.id, date="2027-03-08")
    assert days() == ["Mon 08 09", "Mon 22 09", "Mon 29 09", "Mon 12 09", "Mon 19 09"]
    move_series(client, lesson.id, date="2027-03-01")
    assert days() == before


def test_the_rest_are_those_after_it_and_keep_their_weeks(teacher, client, series):
    change(client, series.id, date="2027-03-10")
    move_series(client, series.id, time="10:00")
    assert days() == ["Mon 08 09", "Wed 10 10", "Wed 17 10", "Wed 24 10", "Wed 31 10"]
    assert scheduling.cancel(teacher, series.id, rest=True) == 4


@pytest.mark.parametrize(("index", "away", "back"), [(0, "10", "01"), (2, "03", "15")])
def test_one_that_comes_back_to_its_place_moves_no_others(client, series, index, away, back):
    before, session = days(), sessions()[index]
    change(client, session.pk, date=f"2027-03-{away}")
    move_series(client, session.pk, date=f"2027-03-{back}")
    assert days() == before


def test_the_rest_keep_their_devices_dice_and_pace(client, series):
    change(client, sessions()[1].pk, mode="screen", real_dice="on", relaxed="on")
    move_series(client, series.id, time="10:00")
    second = sessions()[1]
    assert days()[1] == "Mon 08 10"
    assert (second.mode, second.real_dice, second.relaxed) == ("screen", True, True)


def test_any_move_keeps_a_series_in_order_on_school_days(teacher, series):
    chance, order = random.Random(3), [each.pk for each in sessions()]
    holidays = [
        calendar.add_holiday(teacher, name="Off", first_day=day, last_day=day + DAY * length)
        for day, length in ((date(2027, 3, 17), 0), (date(2027, 3, 29), 11), (date(2027, 4, 20), 1))
    ]
    for _ in range(15):
        start = MONDAY + DAY * chance.randrange(5) + WEEK * chance.randrange(-2, 2)
        scheduling.reschedule(teacher, series.id, rest=True, **series.plan | {"starts_at": start})
        assert [each.pk for each in sessions()] == order
        assert {(day[:3], day[-2:]) for day in days()} == {(f"{start:%a}", "09")}
        for each in sessions():
            for day in (at.astimezone(CHICAGO).date() for at in (each.starts_at, each.debrief_at)):
                assert day.weekday() < 5
                assert not any(holiday.covers(day) for holiday in holidays)
    scheduling.reschedule(teacher, series.id, rest=True, **series.plan | {"starts_at": MONDAY})
    assert days() == ["Mon 01 09", "Mon 08 09", "Mon 15 09", "Mon 22 09", "Mon 12 09"]


def test_a_series_warns_of_each_session_that_needs_it(teacher, client):
    group = Therapy(teacher, starts_at=MONDAY, repeat_until=date(2027, 3, 29))
    groups.update_group(teacher, group.group.pk, name="9B", avoid="war, pigeons")
    caseload.update_client(
        teacher, group.client("Ana").pk, consent="given", avoid="fractions, maths"
    )
    calendar.add_holiday(teacher, name="Fair day", first_day=date(2027, 3, 29))
    page = " ".join(client.get(f"/sessions/{group.id}/").text.split())
    assert "22 March, The other chat</a>. Mentions pigeons." in page
    assert "15 March, Lost in maths</a>. Mentions a topic that a client avoids." in page
    assert "Falls in Fair day." in page
    assert "Check 3 later sessions" in page


def test_a_date_that_has_passed_is_pointed_out(teacher, client):
    lesson = Lesson(teacher, starts_at=MONDAY)
    assert "Its date, 1 March 2026, has passed." in change(client, lesson.id, date="2026-03-01")
    assert "has passed" not in change(client, lesson.id, date="2027-03-01")


def test_cancelling_says_how_many_will_go_and_leaves_a_trail(client, series):
    page = client.get(f"/sessions/{sessions()[1].pk}/").text
    assert "Cancel 4 sessions, from 8 March to 29 March?" in page
    (form,) = (each for each in forms_of(page) if each.element.get("action", "").endswith("?rest"))
    assert "4 sessions were cancelled." in client.post(form.element.action, follow=True).text
    assert AuditEntry.objects.filter(action=Action.SESSION_CANCEL).count() == 4


def test_a_framework_goes_to_the_rest_of_a_series_only_if_asked(teacher, client, series):
    frameworks.choose(teacher, sessions()[2].pk, framework="pearls")
    client.post(f"/sessions/{series.id}/framework/", {"framework": "gibbs"})
    assert [each.framework for each in sessions()] == ["gibbs", "", "pearls", "", ""]
    client.post(f"/sessions/{series.id}/framework/", {"framework": "gibbs", "rest": "on"})
    assert {each.framework for each in sessions()} == {"gibbs"}
