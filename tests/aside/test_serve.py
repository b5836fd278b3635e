import os
import socket
import sys

import httpx
import pytest
import redis

from benchmarks.client import School
from benchmarks.server import AsideServer
from benchmarks.services import Redis, accepts, eventually


def export_pdf(school):
    session, _keys = school.start_session()
    school.call("POST", f"sessions/{session}/stop/")
    return school.export(f"sessions/{session}/exports/", format="pdf")


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and permissions")
def test_it_starts_from_nothing_runs_tasks_and_stops_cleanly(tmp_path):
    with AsideServer(tmp_path) as server:
        assert httpx.get(server.setup_link, trust_env=False).status_code == 200
        assert export_pdf(School(server)).startswith(b"%PDF")
        assert httpx.get(server.setup_link, trust_env=False).is_redirect
        assert server.stop() == 0
    assert not any(path.stat().st_mode & 0o077 for path in (server.data, *server.data.rglob("*")))
    assert server.output.read_text().rstrip().endswith("Press Ctrl+C to stop.")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_it_listens_beyond_this_computer_only_once_allowed_and_remembers(tmp_path):
    with AsideServer(tmp_path) as server:
        school = School(server)
        assert not accepts(server.port, "127.0.0.2")
        school.call("PUT", "network/", open=True)
        eventually(lambda: accepts(server.port, "127.0.0.2"))
        server.kill()
        server.start()
        eventually(lambda: accepts(server.port, "127.0.0.2"))
        school.call("PUT", "network/", open=False)
        eventually(
            lambda: not accepts(server.port, "127.0.0.2") and accepts(server.port, "127.0.0.1")
        )


def test_a_port_in_use_gets_a_plain_message(tmp_path):
    server = AsideServer(tmp_path)
    with (
        socket.create_server(("127.0.0.1", server.port)),
        pytest.raises(RuntimeError, match="--port"),
    ):
        server.start()
    assert "Traceback" not in server.output.read_text()


def test_tasks_go_through_redis_when_it_is_configured(tmp_path, program):
    program("redis-server")
    with Redis() as broker, AsideServer(tmp_path, {"REDIS_URL": broker.url}) as server:
        assert export_pdf(School(server)).startswith(b"%PDF")
        assert redis.from_url(broker.url).info("commandstats")["cmdstat_lpush"]["calls"]
