"""Two web processes, a worker and beat, on PostgreSQL and Redis."""

import json

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from benchmarks.client import ACCOUNT, School
from benchmarks.deployment import Deployment
from benchmarks.services import eventually
from tests.sockets import frame_where, open_socket


@pytest.fixture(scope="module")
def district(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("district"), scaled=True) as running:
        running.school = School(running.webs[0])
        running.other = running.webs[1].url
        yield running


@pytest.fixture(params=["with Redis", "without Redis"])
def either_way(request, district):
    if request.param == "without Redis":
        district.redis.kill()
    yield
    if request.param == "without Redis":
        district.redis.start()


def test_wrong_passwords_are_counted_across_processes(district):
    guess = {"email": "nobody@example.org", "password": "a guess"}
    answers = [
        httpx.post(f"{district.webs[n % 2].url}/api/v1/tokens/", json=guess, trust_env=False)
        for n in range(12)
    ]
    assert [answer.status_code == 429 for answer in answers] == [False] * 10 + [True] * 2


def test_a_move_reaches_another_process_and_so_does_a_removal(district, either_way):
    school = district.school
    session, keys = school.start_session()
    people = school.call("GET", f"sessions/{session}/participants/")
    device = next(person for person in people if person["roles"] == ["romeo"])["devices"][0]["id"]
    with open_socket(district.other, "/play/live", f"aside_seat={keys['romeo']}") as socket:
        socket.recv()
        school.call(
            "POST", f"sessions/{session}/tables/1/moves/", by="gm", move="scene", text="Rain."
        )
        frame_where(socket, lambda frame: "Rain." in frame.get("regions", {}).get("scene", ""))
        school.call("DELETE", f"sessions/{session}/devices/{device}/")
        frame_where(socket, lambda frame: frame["stage"] == "gone")
        with pytest.raises(ConnectionClosed):
            socket.recv(timeout=20)


def test_a_concern_signals_in_another_process_and_its_words_reach_neither(district, either_way):
    school, words = district.school, "i want to kill myself"
    session, keys = school.start_session()
    cookie, path = f"aside_staff={school.http.cookies['aside_staff']}", f"sessions/{session}"
    with (
        open_socket(district.other, f"/{path}/run/live", cookie) as teacher,
        open_socket(district.other, "/play/live", f"aside_seat={keys['romeo']}") as student,
    ):
        teacher.recv(), student.recv()
        school.call("POST", f"{path}/tables/1/moves/", by="gm", move="scene", text=words)
        frame_where(
            teacher, lambda frame: "in private" in frame.get("regions", {}).get("signals", "")
        )
        scene = frame_where(student, lambda frame: "scene" in frame.get("regions", {}))
        assert "Said aloud" in scene["regions"]["scene"]
        (concern,) = (
            c for c in school.call("GET", "concerns/")["results"] if c["session"] == session
        )
        school.call("POST", f"concerns/{concern['id']}/decisions/", action="show")
        frame_where(student, lambda frame: words in frame.get("regions", {}).get("scene", ""))


def test_deactivating_a_teacher_cuts_off_their_socket_in_another_process(
    district, either_way, request
):
    school = district.school
    email = f"{request.node.callspec.indices['either_way']}@example.org"
    teacher, staff_id = school.invite(email, "teacher")
    session, _keys = teacher.start_session()
    with open_socket(district.other, f"/sessions/{session}/run/live", teacher.cookie) as socket:
        assert json.loads(socket.recv())["stage"] == "play"
        school.call("PATCH", f"staff/{staff_id}/", active=False)
        frame_where(socket, lambda frame: frame["stage"] == "gone")
        with pytest.raises(ConnectionClosed):
            socket.recv(timeout=20)


def test_the_log_is_json_with_no_name_word_code_or_token_even_when_a_write_fails(district):
    school, output = district.school, district.webs[0].output
    before = len(output.read_text())
    session, keys = school.start_session()
    code = school.call("GET", f"sessions/{session}/")["code"]
    # PostgreSQL quotes the whole row when it refuses one.
    rule = "ALTER TABLE sessions_app_entry {} CONSTRAINT faulty"
    district.query(rule.format("ADD") + " CHECK (move <> 'scene') NOT VALID")
    move = {"by": "gm", "move": "scene", "text": "My own secret"}
    failed = school.http.post(f"/api/v1/sessions/{session}/tables/1/moves/", json=move)
    district.query(rule.format("DROP"))
    log = output.read_text()[before:]
    entries = [json.loads(line) for line in log.splitlines()]
    assert failed.status_code == 500
    assert "IntegrityError" in {entry.get("error") for entry in entries}
    assert "/api/v1/join/<str:code>/" in {entry.get("route") for entry in entries}
    token = school.http.headers["Authorization"].split()[1]
    for secret in ("own secret", "Student0", code, token, *keys.values(), *ACCOUNT.values()):
        assert secret not in log


def test_every_process_stops_cleanly_and_a_screen_is_told_to_come_back(district):
    _session, keys = district.school.start_session()
    with open_socket(district.other, "/play/live", f"aside_seat={keys['romeo']}") as socket:
        socket.recv()
        assert district.webs[1].stop() == 0
        with pytest.raises(ConnectionClosed, match="service restart"):
            frame_where(socket, lambda frame: False)
    assert (district.worker.stop(), district.beat.stop()) == (0, 0)
    for process in (district.webs[1], district.worker, district.beat):
        process.start()


def test_readiness_follows_the_database_and_only_reports_on_redis(district):
    def asked(path):
        answer = httpx.get(f"{district.other}/{path}", trust_env=False, timeout=20)
        return answer.status_code, answer.json()["status"]

    eventually(lambda: asked("ready") == (200, "ok"))
    district.redis.kill()
    assert asked("ready") == (200, "degraded")
    district.postgresql.crash()
    assert (asked("ready"), asked("health")) == ((503, "down"), (200, "ok"))
    refused = district.school.http.get("/api/v1/groups/")
    assert (refused.status_code, refused.json()["code"]) == (503, "retry")
    district.postgresql.start()
    district.redis.start()
    eventually(lambda: asked("ready") == (200, "ok"))
