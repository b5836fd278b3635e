import pytest

from benchmarks.routes import routes
from tests.cast import PASSWORD
from tests.routes import filler

PAGES = [
    route
    for route, view in routes()
    if not route.startswith("/api/") and getattr(view, "audience", None) in (None, "locked")
]


@pytest.fixture
def fill(lesson):
    return filler(lesson.play_scene())


@pytest.mark.parametrize("way", [{"REMOTE_ADDR": "192.0.2.9"}, {"HTTP_HOST": "192.0.2.1:8000"}])
def test_staff_pages_never_cross_a_network_unencrypted(fill, browser_of, teacher, way):
    client = browser_of(teacher, **way)
    for route in [*PAGES[1:], "/sign-in/", "/setup/key/"]:
        assert client.get(fill(route)).status_code == 403, route
    assert client.get("/").url == "/join/"
    assert client.get("/groups/", secure=True).status_code == 200
    poll = client.post(fill("/sessions/<uuid:session_id>/run/live"), {}, "application/json")
    assert poll.json() == {"stage": "gone"}


def test_an_unknown_host_name_is_refused_unless_it_is_the_public_address(db, browser_of, settings):
    client = browser_of(HTTP_HOST="aside.example.org")
    assert client.get("/join/").status_code == 400
    settings.PUBLIC_URL = "https://aside.example.org"
    assert client.get("/join/").status_code == 200


def test_table_mode_opens_nothing_else_until_the_password_is_typed(fill, lesson, browser_of):
    client, run = browser_of(lesson.teacher), f"/sessions/{lesson.id}/run/"
    assert (
        "Scribe for one student"
        not in client.post(f"/sessions/{lesson.id}/lock/", follow=True).text
    )
    for route in set(map(fill, PAGES)) - {
        run,
        f"/sessions/{lesson.id}/slips/",
        "/unlock/",
        "/sign-out/",
        "/signal/",
    }:
        assert client.post(route).url == run, route
    end = client.post(f"{run}live", {"id": "1", "do": "end"}, "application/json").json()
    assert end["reply"]["error"] == "Only the facilitator can do that."
    assert client.post("/unlock/", {"password": "guess"}).status_code == 200
    assert client.get("/groups/").status_code == 302
    client.post("/unlock/", {"password": PASSWORD})
    assert "no-store" in client.get("/groups/").headers["Cache-Control"]
    assert client.get("/groups/").status_code == 200


def test_signing_in_never_leads_off_the_site(teacher, browser_of):
    credentials = {"email": teacher.email, "password": PASSWORD}
    assert browser_of().post("/sign-in/?next=//example.org/", credentials).url == "/"
    assert browser_of().post("/sign-in/?next=/groups/", credentials).url == "/groups/"
