import dataclasses
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from unittest import mock
from uuid import UUID

import msgspec
import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import resolve
from msgspec.structs import replace

from benchmarks.routes import routes
from commands import dispatching, messages, receipts
from debrief import leading
from sessions_app import clock, safety, stages
from sessions_app.log import store
from sessions_app.models import Entry, Receipt
from tests.commands.cases import CASES, Moments
from tests.safeguarding.words import REAL, send
from web.live import commands

SESSION = "/api/v1/sessions/<uuid:session_id>/"
# What the API changes about a session that no live screen does.
NOT_LIVE = {
    "PUT ", "DELETE ", "POST open/", "POST copy/", "PUT framework/", "POST debrief/resume/",
    "POST revisions/", "POST exports/", "POST answers/<uuid:answer_id>/concern/",
    "POST tables/<int:number>/lines/<int:line>/concern/",
}  # fmt: skip


def everything_stored():
    """But for receipts."""
    models = apps.get_models(include_auto_created=True)
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values_list())
        for model in models
        if model is not Receipt
    }


@pytest.mark.usefixtures("wait")
@pytest.mark.parametrize("name", CASES)
def test_a_retry_by_socket_or_api_changes_nothing_and_gets_the_first_reply(
    name, teacher, api, rolled_back
):
    moment, case_at = CASES[name]
    at = getattr(Moments(teacher), moment)()
    case, lesson = case_at(at), at.lesson
    command = replace(case.command, id="once")
    assert type(command).__name__.lower() == name.split()[0]
    client = api(lesson.keys.get(case.by, teacher), HTTP_IDEMPOTENCY_KEY="once")

    def by_socket():
        actor = lesson.players.get(case.by, teacher)
        reply = commands.perform(actor, lesson.id, msgspec.json.encode(command))
        assert not reply.error
        return reply

    def by_api():
        method, path = case.call.split()
        response = getattr(client, method.lower())(f"/api/v1/sessions/{at.id}/{path}", case.body)
        assert response.status_code < 300, response.content
        return response.status_code, response.content

    def try_twice(way):
        before = everything_stored()
        with mock.patch.object(dispatching, "_dispatch", wraps=dispatching._dispatch) as reached:
            first = way()
        assert [call.args[-1] for call in reached.call_args_list] == [command]
        once = everything_stored()
        assert once != before
        store.forget(lesson.id)  # as a restart would, or another process
        assert way() == first
        assert everything_stored() == once

    with rolled_back():
        try_twice(by_socket)
    if case.call:
        try_twice(by_api)


def test_every_command_and_every_call_that_changes_a_session_has_a_case(db, api):
    kinds = set(messages.Command.__subclasses__()) - set(dispatching.READS)
    assert {kind.__name__.lower() for kind in kinds} == {name.split()[0] for name in CASES}

    anything = mock.Mock()
    numbers = dict.fromkeys(["line", "dee", "device", "pairing", "prompt", "scale", "unnamed"], 1)
    anything.configure_mock(**numbers, answer=UUID(int=0), mark=UUID(int=0))
    tried = set()
    for _moment, case_at in CASES.values():
        if call := case_at(anything).call:
            method, path = call.split()
            route = resolve(f"/api/v1/sessions/{UUID(int=0)}/{path}").route
            tried.add(f"{method} {f'/{route}'.removeprefix(SESSION)}")
    offered = {
        f"{method.upper()} {route.removeprefix(SESSION)}"
        for route, view in routes()
        for method in ("post", "put", "patch", "delete")
        if route.startswith(SESSION) and hasattr(view.cls, method)
    }
    assert offered - NOT_LIVE == tried

    paths = api().get("/api/v1/schema/?format=json").json()["paths"]
    calls = [json.dumps(call) for path in paths.values() for call in path.values()]
    assert sum('"Idempotency-Key"' in call for call in calls) == len(tried) + 1  # and resuming


def test_a_late_retry_of_resume_does_not_reopen_the_session(lesson, teacher, api):
    client, path = api(teacher), f"/api/v1/sessions/{lesson.id}/debrief/resume/"
    for key, stage in (("first", "debrief"), ("first", "ended"), ("second", "debrief")):
        stages.end_session(teacher, lesson.id)
        assert client.post(path, HTTP_IDEMPOTENCY_KEY=key).status_code == 200
        assert lesson.session.stage == stage


def test_tries_that_arrive_together_are_carried_out_once(lesson, teacher):
    def attempt(_number):
        with closing(connection):
            return send(lesson, teacher, do="enlist", names="Gus", id="once").error

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(attempt, range(4))) == [None] * 4
    assert lesson.session.participants.count() == 5


def test_a_late_retry_does_not_undo_what_came_after_it(lesson, teacher):
    ana = lesson.players["Ana"]
    send(lesson, ana, do="hold", held=True, id="first")
    safety.resume_table(teacher, lesson.ref)
    assert not send(lesson, ana, do="hold", held=True, id="first").error
    assert not lesson.table.paused


def test_a_late_retry_of_an_answer_is_not_told_a_tablemates_words(lesson, teacher, api):
    prompt = lesson.debrief().phases[1].prompts[0].id
    leading.go_to_phase(teacher, lesson.id, 1)
    path = f"/api/v1/sessions/{lesson.id}/debrief/answers/{prompt}/"
    ana = api(lesson.keys["Ana"], HTTP_IDEMPOTENCY_KEY="1")
    first = ana.put(path, {"values": ["Tense"], "for_table": True}).json()
    assert api(lesson.keys["Ben"]).put(path, {"values": [REAL], "for_table": True}).json()["care"]
    assert ana.put(path, {"values": ["Tense"], "for_table": True}).json() == first


def test_a_key_is_its_senders_own_and_is_for_one_thing(lesson):
    for name in ("Ana", "Ben"):
        assert not send(lesson, lesson.players[name], do="stepout", out=True, id="1").error
        assert lesson.participant(name).stepped_out
    assert send(lesson, lesson.players["Ben"], do="stepout", out=False, id="1").code == "key_reused"
    assert lesson.participant("Ben").stepped_out


def test_a_refused_command_may_be_tried_again(lobby, teacher):
    assert send(lobby, teacher, do="extend", minutes=5, id="1").code == "wrong_stage"
    lobby.start()
    assert not send(lobby, teacher, do="extend", minutes=5, id="1").error


def test_a_change_is_not_kept_without_its_receipt(lesson, teacher):
    with mock.patch.object(Receipt, "save", side_effect=RuntimeError):
        assert send(lesson, teacher, do="enlist", names="Gus").error
    assert not lesson.session.participants.filter(name="Gus").exists()


def test_someone_elses_key_for_a_move_shows_a_stranger_nothing(lesson, stranger, api):
    lesson.move("gm", "scene", "1", text="The tray tips.")
    client, move = api(stranger, HTTP_IDEMPOTENCY_KEY="1"), {"by": "gm", "move": "scene"}
    assert client.post(f"/api/v1/sessions/{lesson.id}/tables/1/moves/", move).status_code == 404


@pytest.mark.usefixtures("wait")
@pytest.mark.parametrize("command", [{"do": "hold", "held": True}, {"do": "skip", "what": "line"}])
def test_the_database_is_the_same_whoever_paused_or_skipped(lesson, rolled_back, command):
    lesson.begin_scene()
    stored = []
    for name in ("Ana", "Ben"):
        # A seat key is all that a receipt depends on, and the database has only its digest.
        player = dataclasses.replace(lesson.players[name], key="known to the device alone")
        with rolled_back():
            assert not send(lesson, player, **command, id="1").error
            stored.append((everything_stored(), list(Receipt.objects.values_list())))
    assert stored[0] == stored[1]
    assert not any(key in str(stored[0]) for key in lesson.keys.values())


def test_a_pass_and_its_receipt_name_nobody(lesson):
    lesson.begin_scene()
    assert not send(lesson, lesson.players["Cy"], do="pass", id="cy-1").error
    last = Entry.objects.latest("number")
    assert (last.participant_id, last.request_id) == (None, None)
    assert "cy-1" not in str(Receipt.objects.values_list())


def test_no_receipt_holds_what_was_typed(teacher):
    at = Moments(teacher).line_caught()
    words = {"text": "Cy is a stupid idiot, zebra"}
    assert send(at.lesson, at.lesson.players["Ana"], do="reword", line=at.line, words=words).care
    assert "zebra" not in str(Receipt.objects.values_list().get())


def test_a_move_is_still_one_query(lesson):
    lesson.begin_scene()
    with CaptureQueriesContext(connection) as queries:
        send(lesson, lesson.players["Cy"], do="move", move={"by": "hamlet", "move": "build"})
    assert [query["sql"].split()[0] for query in queries] == ["INSERT"]


def test_receipts_go_a_week_after_the_session_ends(lesson, teacher, wait):
    send(lesson, teacher, do="extend", minutes=5)
    clock.pause(teacher, lesson.id)
    wait(timedelta(hours=1))
    stages.end_session(teacher, lesson.id)
    for days, left in ((6, 1), (2, 0)):
        wait(timedelta(days=days))
        receipts.discard_old_receipts()
        assert Receipt.objects.count() == left
