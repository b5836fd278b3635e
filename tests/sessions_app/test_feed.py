"""The feed, read back by a parser that shares no code with the one that wrote it."""

from datetime import timedelta

import pytest
import vobject
from django.utils import timezone

from people import groups
from sessions_app import feed, scheduling
from tests.cast import Lesson


@pytest.fixture
def fetch(teacher, browser_of):
    feed.set_feed(teacher, True)

    def read():
        response = browser_of().get(f"/calendar/{teacher.feed_key}.ics")
        *lines, last = response.content.split(b"\r\n")
        assert last == b""
        assert all(len(line) <= 75 and "\n" not in line.decode() for line in lines)
        calendar = vobject.readOne(response.text, validate=True)
        assert f"method={calendar.method.value}" in response["Content-Type"]
        return calendar

    return read


def test_an_empty_feed_still_has_a_component(fetch):
    assert [component.name for component in fetch().components()] == ["VTIMEZONE"]


def test_words_and_times_come_back_and_a_cancellation_replaces_both_days(teacher, fetch):
    teacher.organisation.time_zone = "Pacific/Auckland"
    teacher.organisation.save()
    start = timezone.now().replace(second=0, microsecond=0) + timedelta(days=3)
    lesson = Lesson(teacher, starts_at=start, timing="two_days")
    name = "9B; Mon, Tue \\ " + "日本語🙂" * 12
    groups.update_group(teacher, lesson.group.pk, name=name)
    session, (play, debrief) = lesson.session, fetch().vevent_list
    assert play.summary.value == f"{name}: A seat at lunch"
    assert (play.dtstart.value, play.dtend.value) == (start, session.ends_at)
    assert session.debrief_at == debrief.dtstart.value < debrief.dtend.value

    scheduling.cancel(teacher, lesson.id)
    for before, after in zip((play, debrief), fetch().vevent_list, strict=True):
        assert (after.uid.value, after.status.value) == (before.uid.value, "CANCELLED")
        assert int(after.sequence.value) > int(before.sequence.value)
        assert all(end.value > after.dtstart.value for end in after.contents.get("dtend", []))
