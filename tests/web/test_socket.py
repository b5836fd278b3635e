"""The live socket, against a real server."""

import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from benchmarks.client import School
from benchmarks.server import AsideServer
from people.refusals import TooFast
from tests.sockets import frame_where, open_socket
from web.live import commands


@pytest.fixture(scope="module")
def school(tmp_path_factory, own_database):
    with AsideServer(tmp_path_factory.mktemp("socket"), own_database()) as server:
        yield School(server)
    assert "Traceback" not in server.output.read_text()


def test_only_our_own_pages_with_the_right_cookie_get_a_socket(school):
    session, keys = school.start_session()
    seat, staff = f"aside_seat={keys['romeo']}", f"aside_staff={school.http.cookies['aside_staff']}"
    for path, cookie, origin in (
        ("/play/live", seat, "http://example.org"),
        (f"/sessions/{session}/run/live", staff, "http://example.org"),
        ("/play/live", "aside_seat=guess", None),
        (f"/sessions/{session}/run/live", seat, None),
        ("/groups/", staff, None),
    ):
        with pytest.raises(InvalidStatus), open_socket(school.server.url, path, cookie, origin):
            pass


def test_a_move_through_the_api_reaches_a_socket_with_only_what_changed(school):
    session, keys = school.start_session()
    with open_socket(school.server.url, "/play/live", f"aside_seat={keys['romeo']}") as socket:
        assert "seats" in json.loads(socket.recv())["regions"]
        school.call(
            "POST", f"sessions/{session}/tables/1/moves/", by="gm", move="scene", text="Rain."
        )
        regions = json.loads(socket.recv(timeout=20))["regions"]
    assert "Rain." in regions["scene"]
    assert "seats" not in regions
    assert "host" not in regions


def test_the_clock_moves_without_being_asked(school):
    session, keys = school.start_session()
    school.call("PUT", f"sessions/{session}/tables/1/pace/", opening_seconds=1)
    with open_socket(school.server.url, "/play/live", f"aside_seat={keys['romeo']}") as socket:
        school.call("POST", f"sessions/{session}/tables/1/moves/", by="gm", move="scene")
        frame = frame_where(socket, lambda frame: frame.get("regions", {}).get("ending"))
    assert "frozen" in frame["regions"]["ending"]


@pytest.mark.parametrize(
    "raw",
    [
        "",
        "[" * 50_000,
        b"\xff\xfe",
        '{"id": "1", "do": "explode"}',
        '{"id": "1", "do": "move", "move": {"by": "romeo", "move": "open", "text": "\\ud800"}}',
        '{"id": "1", "do": "move", "table": 99999999999999999999, "move": {}}',
        '{"id": "1", "do": "seat", "participant": 99999999999999999999, "roles": []}',
        '{"id": "1", "do": "network", "open": true}',
        '{"id": "1", "do": "stop"}',
    ],
    ids=range(9),
)
def test_a_bad_frame_gets_a_sentence_and_the_socket_carries_on(school, raw):
    _session, keys = school.start_session()
    with open_socket(school.server.url, "/play/live", f"aside_seat={keys['romeo']}") as socket:
        socket.send(raw)
        assert frame_where(socket, lambda frame: "reply" in frame)["reply"]["error"].endswith(".")
        socket.send('{"id": "2", "do": "sync"}')
        assert frame_where(socket, lambda frame: "reply" in frame)["stage"] == "play"


def test_a_removed_device_is_told_and_cut_off(school):
    session, keys = school.start_session()
    people = school.call("GET", f"sessions/{session}/participants/")
    device = next(person for person in people if person["roles"] == ["romeo"])["devices"][0]["id"]
    with open_socket(school.server.url, "/play/live", f"aside_seat={keys['romeo']}") as socket:
        socket.recv()
        school.http.delete(f"/api/v1/sessions/{session}/devices/{device}/")
        frame_where(socket, lambda frame: frame["stage"] == "gone")
        with pytest.raises(ConnectionClosed):
            socket.recv(timeout=20)


def test_no_queued_move_overtakes_a_pause(lesson):
    other, scene = lesson.again().open().start(), {"by": "gm", "move": "scene"}
    queued = [
        (lesson, {"do": "pause"}),
        *((at, {"do": "move", "move": scene}) for at in (lesson, other)),
    ]
    sent = {
        place: (at.teacher, at.id, json.dumps({"id": str(place), **command}))
        for place, (at, command) in enumerate(queued)
    }
    assert list(commands.perform_moves(sent)) == [2]


def test_a_move_that_misses_the_shared_write_counts_once_against_the_limit(lesson):
    sent = (lesson.teacher, lesson.id, json.dumps({"id": "1", "do": "move", "move": {}}))
    codes = []
    for _ in range(commands.COMMANDS.per_minute + commands.COMMANDS.STEP):
        assert not commands.perform_moves({1: sent})
        codes.append(commands.perform(*sent).code)
    assert codes.index(TooFast("").code) >= commands.COMMANDS.per_minute


def test_passing_the_limit_in_the_middle_of_a_shared_write_spoils_nobody_elses_move(lesson):
    def sent(at, **move):
        return at.teacher, at.id, json.dumps({"id": "1", "do": "move", "move": move})

    other = lesson.again().open().start()
    flood = dict.fromkeys(range(2 * commands.COMMANDS.per_minute), sent(lesson))
    made = commands.perform_moves(flood | {"other": sent(other, by="gm", move="scene")})
    assert list(made) == ["other"]
