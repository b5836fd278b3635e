"""Every page, API route and socket, tried as every kind of actor. `matrix.txt` says who may."""

import copy
import re
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.conf import settings
from django.core.cache import cache

from aside.asgi import application
from backups import keeper
from benchmarks.routes import routes
from debrief import leading
from people import tokens
from people.models import Role
from records.oversight import departures
from records.safeguarding import decisions
from sessions_app import pairing
from tests.cast import Lesson, make_colleague, make_staff
from tests.routes import filler
from web import identity, idle

STAFF = {"owner", "colleague", "reviewer", "admin", "lead", "outsider"}
STUDENTS = {"student", "other student"}
LOCKED = {"table mode", "idle"}
EVERYONE = STAFF | STUDENTS | LOCKED | {"paired device", "deactivated", "signed out"}
AUDIENCES = {
    "everyone": EVERYONE,
    "unless locked": EVERYONE - LOCKED,
    "staff": STAFF,
    "this organisation's staff": STAFF - {"outsider"},
    "staff, even locked": STAFF | LOCKED,
    "teachers and therapists": {"owner", "colleague", "outsider"},
    "owner": {"owner"},
    "owner, even locked": {"owner"} | LOCKED,
    "owner and their students": {"owner", "student"},
    "the session's students": {"student"},
    "students": STUDENTS,
    "paired devices": {"paired device"},
    "reviewers": {"reviewer", "outsider"},
    "this organisation's reviewers": {"reviewer"},
    "owner and this organisation's reviewers": {"owner", "reviewer"},
    "owner and this organisation's lead": {"owner", "lead"},
    "reviewers and admins": {"reviewer", "admin", "outsider"},
    "admins": {"admin", "outsider"},
    "this organisation's admins": {"admin"},
    "the keeper of the backups": {"admin"},
    "nobody": set(),
}
SOCKETS = {
    "/play/live": "students",
    "/pair/run/live": "paired devices",
    "/sessions/<session_id>/run/live": "owner, even locked",
}
METHODS = ("get", "post", "put", "patch", "delete")
TURNED_AWAY = re.compile(r"/sign-in/\?|/unlock/\?")


def plain(route):
    return re.sub(r"<\w+:", "<", route)


def read_matrix():
    """By method and route. A line with no method covers those that have no line of their own."""
    matrix, audience = {}, None
    for line in Path(__file__).with_name("matrix.txt").read_text().splitlines():
        if line.startswith("["):
            audience = line.strip("[]")
        elif line and not line.startswith("#"):
            method, _space, route = line.rpartition(" ")
            matrix[method.lower(), route] = audience
    return matrix


MATRIX = read_matrix()
CALLS = [
    (method, route)
    for route, view in routes()
    for method in METHODS
    if (hasattr(view.cls, method) if route.startswith("/api/") else method in ("get", "post"))
]


def audience_of(method, route):
    return AUDIENCES[MATRIX.get((method, plain(route))) or MATRIX["", plain(route)]]


def test_the_matrix_lists_exactly_the_routes_that_there_are():
    assert {route for _method, route in MATRIX} == {plain(route) for route, _view in routes()}


def test_there_is_no_django_admin_site_to_go_round_it(teacher, browser_of):
    assert "django.contrib.admin" not in settings.INSTALLED_APPS
    assert browser_of(teacher).get("/admin/").status_code == 404
    assert not hasattr(teacher, "is_superuser")


class World:
    def __init__(self, lesson, browser_of):
        owner = lesson.teacher
        admin = make_colleague(owner, "admin", Role.ADMIN)
        keeper.appoint(admin)
        staff = {
            "owner": owner,
            "colleague": make_colleague(owner, "colleague", Role.TEACHER, Role.THERAPIST),
            "reviewer": make_colleague(owner, "reviewer", Role.REVIEWER),
            "admin": admin,
            "lead": make_colleague(owner, "lead", Role.LEAD),
            "outsider": make_staff("outsider"),
            "deactivated": make_colleague(owner, "leaver", *Role),
        }
        self.fill = filler(lesson.play_scene(), admin)
        decisions.decide(owner, self.fill.values["concern_id"], action="pass")
        owner.roles = [Role.TEACHER, Role.THERAPIST]
        owner.feed_key = self.fill.values["key"]
        owner.save()
        leading.go_to_phase(owner, lesson.id, 1)
        self.clients = {name: browser_of() for name in EVERYONE} | {
            name: browser_of(each, HTTP_AUTHORIZATION=f"Token {tokens.issue_token(each)[1]}")
            for name, each in staff.items()
        }
        departures.set_active(admin, staff["deactivated"].pk, False)
        elsewhere = Lesson(staff["outsider"]).open().start()
        for name, key in (
            ("student", lesson.keys["Ben"]),
            ("other student", elsewhere.keys["Ben"]),
        ):
            self.clients[name] = browser_of(HTTP_AUTHORIZATION=f"Seat {key}")
            self.clients[name].cookies[identity.SEAT_COOKIE] = key
        key = pairing.pair(pairing.offer(owner, lesson.id).code, "test")
        self.clients["paired device"].cookies[identity.PAIR_COOKIE] = key
        self.fill.values["pairing_id"] = pairing.offer(owner, lesson.id).pk
        self.clients |= {name: browser_of(owner) for name in LOCKED}
        self.clients["table mode"].post(f"/sessions/{lesson.id}/lock/")
        del self.clients["idle"].cookies[idle.COOKIE]
        self.therapy_id = owner.sessions.get(stage="ended").pk
        self.run = f"/sessions/{lesson.id}/run/"
        # Every route accepts this, so only access can be what refuses it.
        self.body = lesson.plan | {
            "name": "x", "names": "x", "preferred_name": "x", "minutes": 1, "open": True,
            "line": self.fill.values["line"], "prompt": self.fill.values["prompt_id"],
            "attendance": "here", "roles": ["teacher"], "position": 1, "text": "x", "format": "csv",
            "one": lesson.id, "other": lesson.id, "what": "line", "seat": "romeo", "out": True,
            "number": 1, "values": [], "mode": "table", "moment": None, "counts": [],
            "framework": "gibbs", "consent": "given", "measure": "count", "label": "x",
            "wording": "x", "target": 1, "closed": True, "archived": False, "discharged": False,
            "student_id": self.fill.values["student_id"], "goal": lesson.id, "mark": "1",
            "first_day": "2027-01-01", "last_day": "2027-01-01", "time_zone": "UTC", "active": True,
            "email": "new@example.org", "to": 1, "kinds": [], "approve": True, "holding": True,
            "students": [], "recipient": "x", "needs_second_factor": False,
            "reviews_everything": False, "student": self.fill.values["student_id"], "title": "x",
            "action": "note", "safety_phrases": [], "unkind_phrases": [],
            "escalate_minutes": 5,
        }  # fmt: skip

    def send(self, name, method, route):
        client, url = self.clients[name], self.fill(route)
        cookies, body = copy.deepcopy(client.cookies), self.body
        if "notes/" in route:
            body = {key: value for key, value in body.items() if key != "format"}
        elif route in ("/api/v1/exports/", "/api/v1/requests/"):
            body = body | {"kind": "bundle" if "exports" in route else "copy"}
        elif route.endswith("/words/"):
            body = {"words": {}}
        elif route == "/api/v1/paper-sessions/":
            body = body | {"minutes": {}}
        elif route.startswith("/api/v1/revisions/exports"):
            body = {"format": "csv"}
        elif route.endswith("/observations/"):
            body = body | {"goal": self.fill.values["goal_id"]}
            url = url.replace(str(self.fill.values["session_id"]), str(self.therapy_id))
        if method == "get":
            response = client.get(url, {day: body[day] for day in ("first_day", "last_day")})
        elif route.startswith("/api/") or route.endswith("/live"):
            response = getattr(client, method)(url, body, "application/json")
        else:
            response = client.post(url, {"student_id": body["student_id"]})
        client.cookies = cookies
        return response

    def let_in(self, name, route, response):
        if response.status_code == 302:
            if (
                route.startswith(("/play/", "/pair/run/", "/pair/concerns/", "/pair/signal/"))
                and "leave" not in route
            ):
                return False
            sent_to_the_game = name == "table mode" and response.url == self.run
            return not (sent_to_the_game or TURNED_AWAY.match(response.url))
        gone = route.endswith("/live") and response.content == b'{"stage":"gone"}'
        return response.status_code not in (401, 403, 404) and not gone


@pytest.fixture
def world(lesson, browser_of, settings, provider):
    settings.MAIL_IS_SET_UP = True
    return World(lesson, browser_of)


def test_each_page_and_api_route_lets_in_exactly_its_audience(world, rolled_back):
    wrong, saw_the_client = [], set()
    for method, route in CALLS:
        cache.clear()
        let_in, answered = set(), False
        for name in EVERYONE:
            with rolled_back():
                response = world.send(name, method, route)
            if response.status_code == 405:
                continue
            assert response.status_code < 500, (name, method, route)
            if world.let_in(name, route, response):
                let_in.add(name)
            answered |= name in ("owner", "admin")
            if "Díaz".encode() in getattr(response, "content", b""):
                saw_the_client.add("admin with a request" if "/requests/" in route else name)
        expected = audience_of(method, route) if answered else set()
        if let_in != expected:
            wrong.append(f"{method} {route}: in {let_in - expected}, out {expected - let_in}")
    assert not wrong, "\n".join(wrong)
    assert saw_the_client == {"owner", "admin with a request"}


def test_each_socket_lets_in_exactly_its_audience_and_no_other_route_has_one(world):
    async def accepted(path, client):
        cookies = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
        headers = {"host": "localhost", "origin": "http://localhost", "cookie": cookies}
        scope = {"type": "websocket", "scheme": "ws", "path": path, "client": ("127.0.0.1", 1)}
        scope["headers"] = [(name.encode(), value.encode()) for name, value in headers.items()]
        socket = ApplicationCommunicator(application, scope)
        await socket.send_input({"type": "websocket.connect"})
        if is_open := (await socket.receive_output(20))["type"] == "websocket.accept":
            await socket.receive_output(20)
            await socket.send_input({"type": "websocket.disconnect"})
        await socket.wait(20)
        return is_open

    async def everyone_let_in(path):
        return {name for name, client in world.clients.items() if await accepted(path, client)}

    for route, _view in routes():
        expected = AUDIENCES[SOCKETS.get(plain(route), "nobody")]
        assert async_to_sync(everyone_let_in)(world.fill(route)) == expected, route
