"""Every page and API read, before and after there is more of everything."""

from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.routes import routes
from debrief import answering, exporting, leading
from debrief.frameworks.authoring import copy_framework
from debrief.review import deciding, submitting
from people import groups, tokens
from people.models import Role
from records import follow_ups, notes
from records.oversight import releasing, requesting
from sessions_app import attendance, calendar, stages
from sessions_app.content import authoring
from tests.cast import Lesson, Therapy, make_colleague
from tests.routes import filler

# These replay each of a student's sessions, as an export does.
DOCUMENTS = ("/packet/", "/erase/", "/erasure/")


def add_more(teacher, lesson, therapy, number):
    colleague = make_colleague(teacher, f"colleague{number}", Role.TEACHER, Role.REVIEWER)
    attendance.add_latecomers(teacher, lesson.id, names=f"Late{number} Sample")
    player = lesson.join(f"Late{number}")
    answering.save_answer(player, lesson.id, lesson.debrief().lobby[-1].id, ["3"])
    for owner in (teacher, colleague):
        ended = Lesson(owner).open().start().play_scene()
        stages.end_session(owner, ended.id)
        revision = submitting.submit(owner, ended.id)
    deciding.decide(teacher, revision.pk, approve=True)
    lesson.again(starts_at=timezone.now() + timedelta(hours=1))
    groups.add_students(teacher, therapy.group.pk, names=f"Client{number} Sample")
    goal, week = therapy.goal("Ana"), therapy.again().open().start()
    week.mark(goal, "independent")
    for name, note in week.end().items():
        if name != "Ben":
            notes.save_draft(teacher, note.pk, assessment="Going well.")
            notes.sign(teacher, note.pk)
    follow_ups.flag(teacher, student=lesson.participant(f"Late{number}").student_id)
    asked = {"name": f"Late{number} Sample", "requester": "A parent", "due_on": date(2030, 1, 1)}
    request = requesting.open_request(teacher, "copy", **asked)
    releasing.preview(teacher, request.pk)
    releasing.release(teacher, request.pk, recipient="A parent")
    authoring.copy_scenario(teacher, "left-on-read")
    copy_framework(teacher, "gibbs")
    calendar.add_holiday(teacher, name="Break", first_day=date(2031, 1, 1 + number))
    exporting.request_export(teacher, lesson.id, "csv")
    tokens.issue_token(teacher)


@pytest.mark.usefixtures("wait")
def test_no_read_makes_more_queries_for_more_rows(lesson, browser_of):
    teacher, fill = lesson.teacher, filler(lesson.play_scene())
    leading.go_to_phase(teacher, lesson.id, 1)
    therapy = Therapy(teacher, names="Ana Other\nBen Other\nCy Other")
    fill.values["client_id"] = therapy.client("Ana").pk
    client = browser_of(teacher, HTTP_AUTHORIZATION=f"Token {tokens.issue_token(teacher)[1]}")
    today = timezone.localdate()
    days = {"first_day": today - timedelta(days=2), "last_day": today + timedelta(days=2)}

    def counts():
        found = {}
        for route, _view in routes():
            if not route.endswith(DOCUMENTS) and client.get(fill(route), days).status_code == 200:
                with CaptureQueriesContext(connection) as captured:
                    client.get(fill(route), days)
                found[route] = len(captured)
        return found

    add_more(teacher, lesson, therapy, 0)
    few = counts()
    for number in (1, 2):
        add_more(teacher, lesson, therapy, number)
    more = counts()
    assert len(few) > 100
    assert {route: (few[route], more[route]) for route in few if more[route] > few[route]} == {}


def test_a_longer_game_makes_no_more_queries(teacher, browser_of):
    def queries(lesson):
        lesson.debrief()
        with CaptureQueriesContext(connection) as captured:
            for tab in ("run", "log", "report"):
                assert client.get(f"/sessions/{lesson.id}/{tab}/").status_code == 200
        return len(captured)

    client = browser_of(teacher)
    short = queries(Lesson(teacher).open().start())
    assert queries(Lesson(teacher).open().start().play_scene().play_scene()) == short
