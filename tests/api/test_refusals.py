import io

import pytest
from django.core.management import call_command

from tests.cast import PASSWORD, Lesson
from tests.routes import filler, routes

OWNED = [
    (method, route)
    for route, view in routes()
    if route.startswith("/api/") and ("<uuid" in route or "<slug" in route)
    for method in ("get", "post", "put", "patch", "delete")
    if hasattr(view.cls, method)
]
FOR_STUDENTS = (
    "<int:number>/", "<int:number>/pause/", "moves/", "debrief/", "<int:prompt_id>/", "<str:seat>/",
    "step-out/", "ready/",
)  # fmt: skip


@pytest.fixture
def call(lesson):
    """Sends a body that every route accepts, so that only access can be what refuses it."""
    fill = filler(lesson.play_scene())
    body = lesson.plan | {
        "name": "x", "names": "x", "preferred_name": "x", "minutes": 1, "open": True, "line": 1,
        "attendance": "here", "roles": ["romeo"], "position": 1, "text": "x", "format": "csv",
        "one": lesson.id, "other": lesson.id, "what": "line", "seat": "romeo", "out": True,
        "number": 1, "values": [], "mode": "table", "prompt": 1, "moment": None, "counts": [],
        "framework": "gibbs", "consent": "given", "measure": "count", "label": "x", "wording": "x",
        "target": 1, "closed": True, "goal": lesson.id, "mark": "1",
        "first_day": "2027-01-01", "last_day": "2027-01-01",
    }  # fmt: skip
    note = {name: value for name, value in body.items() if name != "format"}
    return lambda client, method, route: (
        getattr(client, method)(
            fill(route),
            {name: body[name] for name in ("first_day", "last_day")}
            if method == "get"
            else note
            if "notes/" in route
            else body,
        ).status_code
    )


def test_no_route_gives_one_persons_things_to_another(call, api, stranger):
    outsider = Lesson(stranger).open().start().keys["Ana"]
    for method, route in OWNED:
        assert call(api(), method, route) == 401, route
        assert call(api(stranger), method, route) == (403 if "ready/" in route else 404), route
        assert call(api(outsider), method, route) in (403, 404), route


def test_a_student_cannot_use_the_facilitators_routes(call, api, lesson):
    for method, route in OWNED:
        if not route.endswith(FOR_STUDENTS):
            assert call(api(lesson.keys["Ana"]), method, route) in (403, 409), route


def test_staff_credentials_are_refused_on_an_open_network(teacher, api):
    remote = {"REMOTE_ADDR": "192.0.2.9"}
    assert api(teacher, **remote).get("/api/v1/groups/").status_code == 403
    assert api(teacher, **remote).get("/api/v1/groups/", secure=True).status_code == 200
    credentials = {"email": teacher.email, "password": PASSWORD}
    assert api(**remote).post("/api/v1/tokens/", credentials).status_code == 403


def test_a_staff_cookie_is_no_way_in(teacher, browser_of):
    assert browser_of(teacher).get("/api/v1/groups/").status_code == 401


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ("{", 400, "parse_error"),
        ("[]", 400, "parse_error"),
        ('{"by": "gm"}', 400, "invalid"),
        ('{"by": "gm", "move": "settle"}', 409, "nothing_to_settle"),
        ('{"text": "%s"}' % ("x" * 300_000), 413, "too_large"),
    ],
    ids=range(5),
)
def test_every_error_has_the_same_shape(lesson, api, body, status, code):
    url = f"/api/v1/sessions/{lesson.id}/tables/1/moves/"
    response = api(lesson.teacher).post(url, body, content_type="application/json")
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response.json().keys() == {"detail", "code", "fields"}


def test_an_idempotency_key_makes_a_retry_harmless(lesson, api):
    before = lesson.begin_scene().number
    client = api(lesson.keys["Cy"], HTTP_IDEMPOTENCY_KEY="once")
    for _ in range(2):
        move = {"by": "hamlet", "move": "build"}
        assert client.post(f"/api/v1/sessions/{lesson.id}/tables/1/moves/", move).status_code == 200
    assert lesson.lines == before + 1


def test_the_schema_is_valid_and_public(db, api):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    assert "/api/v1/sessions/" in api().get("/api/v1/schema/?format=json").json()["paths"]
