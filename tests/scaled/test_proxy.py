"""The compose file's commands and settings, as plain processes behind its own Caddyfile."""

import json
import re
import ssl
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import yaml
from websockets.exceptions import InvalidStatus

from benchmarks.client import ACCOUNT, School
from benchmarks.server import AsideProcess
from benchmarks.services import PostgreSQL, Redis, accepts, eventually, free_port
from tests.sockets import frame_where, open_socket

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]


@pytest.fixture
def site(tmp_path, program):
    port, ports = free_port(), {name: free_port() for name in SERVICES if name.startswith("web")}
    with ExitStack() as running:
        here = {
            "ASIDE_PUBLIC_URL": f"https://localhost:{port}",
            "DATABASE_URL": running.enter_context(PostgreSQL()).new_database(),
            "REDIS_URL": running.enter_context(Redis()).url,
        }
        processes = {}
        for name, service in SERVICES.items():
            if "build" in service:
                assert here.keys() <= service["environment"].keys()
                env = service["environment"] | here | {"ASIDE_PORT": str(ports.get(name, 1))}
                process = AsideProcess(tmp_path, env, *service["command"])
                processes[name] = running.enter_context(process)
        eventually(lambda: all(map(accepts, ports.values())), 120)
        for own in ports.values():  # each listens before it has migrated
            httpx.get(f"http://127.0.0.1:{own}/health", trust_env=False, timeout=120)

        upstreams = SERVICES["proxy"]["environment"]["UPSTREAMS"]
        for name, own in ports.items():
            upstreams = upstreams.replace(f"{name}:8000", f"127.0.0.1:{own}")
        env = {"SITE": f"localhost:{port}", "UPSTREAMS": upstreams, "HOME": str(tmp_path)}
        env |= {"BIND": "127.0.0.1", "AUTO_HTTPS": "disable_redirects"}  # or it takes port 80
        log = running.enter_context((tmp_path / "proxy.txt").open("w"))
        command = [program("caddy"), "run", "--config", ROOT / "Caddyfile"]
        proxy = running.enter_context(subprocess.Popen(command, env=env, stderr=log))
        running.callback(proxy.kill)
        eventually(lambda: accepts(port) and list(tmp_path.rglob("localhost.json")))
        yield SimpleNamespace(
            url=here["ASIDE_PUBLIC_URL"],
            direct=f"http://127.0.0.1:{ports['web-1']}",
            setup_link=eventually(lambda: processes["web-1"].setup_link),
            trust=ssl.create_default_context(cafile=next(tmp_path.rglob("root.crt"))),
            webs=[processes[name] for name in ports],
        )


def use_staff_pages(site, browser):
    """As a browser does: with each form's own CSRF field, and no token."""

    def post(page, action=None, origin=site.url, **fields):
        key = re.search(r'name="csrfmiddlewaretoken" value="(.*?)"', browser.get(page).text)[1]
        fields["csrfmiddlewaretoken"] = key
        return browser.post(action or page, data=fields, headers={"Origin": origin})

    way_in = browser.get("/people/").url
    assert (way_in.scheme, way_in.path) == ("https", "/sign-in/")
    assert post(way_in, **ACCOUNT).url == f"{site.url}/people/"
    cookies = {cookie.name: cookie for cookie in browser.cookies.jar}
    assert all(cookie.secure for cookie in cookies.values())
    assert cookies["aside_staff"].has_nonstandard_attr("HttpOnly")

    newcomer = {"name": "New", "email": "new@example.org", "roles": "teacher"}
    for origin in ("https://elsewhere.example", site.url.replace("https", "http")):
        assert post("/people/", origin=origin, **newcomer).status_code == 403
    assert browser.post("/people/", data=newcomer, headers={"Origin": site.url}).status_code == 403
    pages = post("/people/", **newcomer), post("/calendar/", "/calendar/feed/?on")
    links = [re.search(r"http[^\s\"<]+(/password/|\.ics)[^\s\"<]*", page.text)[0] for page in pages]
    assert all(link.startswith(f"{site.url}/") for link in links)
    assert browser.get(links[1]).text.startswith("BEGIN:VCALENDAR")
    assert "Redis" in browser.get("/services/").text

    plain = httpx.get(f"{site.direct}/people/", trust_env=False)
    assert plain.headers["Location"] == f"{site.url}/people/"
    assert post("/people/", "/sign-out/").url == f"{site.url}/sign-in/"


def test_staff_pages_and_a_lesson_work_over_https_and_outlive_either_web_process(site, tmp_path):
    school = School(site, verify=site.trust)
    options = {"verify": site.trust, "trust_env": False, "follow_redirects": True, "timeout": 60}
    with httpx.Client(base_url=site.url, **options) as browser:
        use_staff_pages(site, browser)
    page = school.http.get("/")
    assert page.status_code == 200
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert all(cookie.secure for cookie in school.http.cookies.jar)

    session, _keys = school.start_session()
    run = f"/sessions/{session}/run/live"
    with pytest.raises(InvalidStatus):
        open_socket(site.url, run, school.cookie, "https://elsewhere.example", ssl=site.trust)
    site.webs[0].kill()
    with open_socket(site.url, run, school.cookie, ssl=site.trust) as socket:
        move = {"by": "gm", "move": "scene", "text": "Rain."}
        socket.send(json.dumps({"id": "1", "do": "move", "move": move}))
        assert frame_where(socket, lambda frame: "reply" in frame)["reply"] == {"id": "1"}
    log = tmp_path / "proxy.txt"
    eventually(lambda: log.read_text().count("connection refused") > 2)  # it has noticed
    for _ in range(10):  # for long enough that a proxy which only waits out a failure tries again
        school.call("POST", f"sessions/{session}/extend/", minutes=1)
        time.sleep(0.3)
    school.call("POST", f"sessions/{session}/stop/")
    assert b"Rain." in school.export(f"sessions/{session}/exports/", format="csv")

    site.webs[1].kill()
    assert school.http.get("/password/a-private-link/").is_server_error
    eventually(lambda: "http.log.error" in log.read_text())
    assert "a-private-link" not in log.read_text()
