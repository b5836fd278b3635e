import io

import pytest
from django.core.management import call_command

from tests.cast import PASSWORD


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
