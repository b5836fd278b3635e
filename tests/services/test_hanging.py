"""A real Aside, beside services that never finish answering."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from benchmarks.client import School
from benchmarks.server import AsideServer
from benchmarks.services import Redis, eventually, free_port
from people.models import Role
from tests.services.servers import EndlessServer, MailServer


def ended_session(school):
    session, _keys = school.start_session()
    school.call("POST", f"sessions/{session}/stop/")
    return f"sessions/{session}/exports/"


def google_at(provider):
    return {
        "ASIDE_GOOGLE_ISSUER": f"http://127.0.0.1:{provider.port}",
        "ASIDE_GOOGLE_CLIENT_ID": "aside",
        "ASIDE_GOOGLE_SECRET": "a sample secret",
        "no_proxy": "127.0.0.1",
    }


def test_pages_and_exports_carry_on_while_mail_and_a_provider_hang(tmp_path):
    with ThreadPoolExecutor(6) as visitors, EndlessServer() as mail, EndlessServer() as provider:
        env = google_at(provider) | {"EMAIL_URL": f"smtp+tls://127.0.0.1:{mail.port}"}
        with AsideServer(tmp_path, env) as server:
            school, address = School(server), f"{server.url}/sign-in/with/google/"
            visits = [
                visitors.submit(httpx.get, address, trust_env=False, timeout=300) for _ in range(6)
            ]
            for number in range(6):
                invited = {"name": "New", "email": f"new{number}@example.org", "roles": ["teacher"]}
                assert school.call("POST", "staff/", **invited)["mail"]["status"] == "waiting"
            eventually(lambda: mail.held and provider.held >= 2)

            assert school.http.get("/services/").status_code == 200
            assert school.export(ended_session(school), format="csv")
            assert all("use your password" in visit.result(60).text for visit in visits)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a signal that freezes a process")
def test_pages_carry_on_while_redis_hangs_and_its_work_is_done_afterwards(tmp_path, program):
    program("redis-server")
    with Redis() as redis, AsideServer(tmp_path, {"REDIS_URL": redis.url}) as server:
        school = School(server)
        exports = ended_session(school)
        assert school.export(exports, format="csv")
        redis.process.send_signal(signal.SIGSTOP)
        ordered = [school.call("POST", exports, format="csv")["id"] for _ in range(6)]
        assert "Redis isn’t answering" in school.http.get("/services/").text
        assert server.output.read_text().count("failed redis silent") == 1

        redis.process.send_signal(signal.SIGCONT)
        eventually(lambda: school.call("GET", "services/")[-1]["state"] == "working")
        eventually(lambda: school.call("GET", f"exports/{ordered[-1]}/")["status"] == "done", 120)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a signal that asks a process to stop")
def test_aside_stops_while_a_task_and_a_page_hang(tmp_path):
    with ThreadPoolExecutor(1) as visitors, EndlessServer() as endless:
        env = google_at(endless) | {
            "EMAIL_URL": f"smtp+tls://127.0.0.1:{endless.port}",
            "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path]),
        }
        (tmp_path / "sitecustomize.py").write_text(  # so that nothing cuts either of them off
            "from people.services.deadlines import Deadline; Deadline.watch = lambda *_: None"
        )
        with AsideServer(tmp_path, env) as server:
            School(server).call("POST", "mail/test/")
            address = f"{server.url}/sign-in/with/google/"
            visitors.submit(httpx.get, address, trust_env=False, timeout=300)
            eventually(lambda: endless.held == 2)
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(60) == 0
            assert "without waiting" in server.output.read_text()


def test_a_lead_is_mailed_while_redis_is_away(tmp_path, trusted):
    with MailServer() as mail:
        env = {"EMAIL_URL": mail.url, "REDIS_URL": f"redis://127.0.0.1:{free_port()}"}
        with AsideServer(tmp_path, env) as server:
            school = School(server)
            school.invite("lead@example.org", Role.LEAD, Role.TEACHER)
            session, keys = school.start_session()
            seat = {"Authorization": f"Seat {next(iter(keys.values()))}"}
            school.http.post(f"/api/v1/sessions/{session}/talk/", headers=seat).raise_for_status()
            (concern,) = school.call("GET", "concerns/")["results"]
            school.call("POST", f"concerns/{concern['id']}/decisions/", action="pass")
            expected = ("lead@example.org", "A concern is waiting in Aside")
            eventually(lambda: expected in [(each["To"], each["Subject"]) for each in mail.mail])
