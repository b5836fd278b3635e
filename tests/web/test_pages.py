from datetime import UTC, datetime
from functools import partial

import pytest

from debrief.review import submitting
from people.models import Group
from sessions_app import joining, network, stages
from sessions_app.models import Session
from tests.cast import Lesson, Suspects


def plan(lesson, **changes):
    when = {"date": "2027-03-07", "time": "15:00"}
    return {**lesson.plan, "starts_at": "", **when, **changes}


def test_a_session_is_scheduled_and_moved_in_the_schools_time_zone(teacher, browser_of):
    lesson, client = Lesson(teacher), browser_of(teacher)
    page = client.post("/sessions/new/", plan(lesson)).url
    session = Session.objects.exclude(pk=lesson.id).get()
    assert session.starts_at == datetime(2027, 3, 7, 21, tzinfo=UTC)
    assert 'value="15:00"' in client.get(f"{page}edit/").text
    client.post(f"{page}edit/", plan(lesson, date="2027-03-14"))
    session.refresh_from_db()
    assert session.starts_at == datetime(2027, 3, 14, 20, tzinfo=UTC)


@pytest.mark.parametrize(
    ("wrong", "sentence"),
    [
        ({"date": "2027-03-14", "time": "02:30"}, "couldn’t be interpreted"),
        ({"date": "0027-03-14"}, "Check the year"),
        ({"play_minutes": "0"}, "greater than or equal to 1"),
    ],
)
def test_a_bad_plan_gets_a_sentence(teacher, browser_of, wrong, sentence):
    lesson = Lesson(teacher)
    assert sentence in browser_of(teacher).post("/sessions/new/", plan(lesson, **wrong)).text
    assert Session.objects.count() == 1


def test_a_list_of_names_that_could_be_read_two_ways_is_not_saved(teacher, browser_of):
    typed = {"name": "9B", "kind": "class", "names": "Ana, Ben", "save": ""}
    page = browser_of(teacher).post("/groups/new/", typed).text
    assert "“Ana, Ben” is read as one student" in page
    assert not Group.objects.exists()


def test_there_is_no_qr_code_until_it_leads_somewhere(lobby, browser_of, monkeypatch):
    client, run = browser_of(lobby.teacher), f"/sessions/{lobby.id}/run/"
    assert "QR code" not in client.get(run).text
    monkeypatch.setattr(network, "addresses", lambda: ["http://192.0.2.1:8000"])
    page = client.get(run).text
    assert "QR code" in page
    assert "192.0.2.1:8000/join" in page


def test_typed_text_stays_text_on_every_page(teacher, browser_of):
    markup = "<img/src=x>'"
    lesson = Lesson(teacher, names=f"Ana\nBen\nCy\n{markup}").open().start()
    lesson.move("gm", "scene", text=markup)
    lesson.move("Ana", "open", text=markup)
    client = browser_of(teacher)
    pages = [client.get(f"/sessions/{lesson.id}/run/"), client.get(f"/join/{lesson.session.code}/")]
    lesson.debrief()
    pages += [client.get(f"/sessions/{lesson.id}/{tab}/") for tab in ("run", "log", "report")]
    for page in pages:
        assert "&lt;img/src=x&gt;&#39;" in page.text
        assert markup not in page.text


def test_students_see_only_preferred_names(teacher, browser_of):
    lesson = Lesson(teacher, names="Robert (Ana) Diaz\nBen\nCy").open().start()
    client = browser_of()
    client.cookies["aside_seat"] = lesson.keys["Ben"]
    for page in (client.get("/play/"), client.get(f"/join/{lesson.session.code}/")):
        assert "Ana" in page.text
        assert "Robert" not in page.text


def test_a_poll_sees_an_arrival_a_renaming_and_a_removal_at_once(teacher, browser_of):
    def poll(client):
        return client.post("/play/live", {"id": "1", "do": "sync"}, "application/json").text

    lesson, client = Suspects(teacher).open().start(), browser_of()
    client.cookies["aside_seat"] = lesson.keys["Ana"]
    assert "you’re Nan" in poll(client)
    lesson.move("p1", "card", name="Gran")
    assert "you’re Gran" in poll(client)
    run = f"/sessions/{lesson.id}/run/live"
    console = partial(browser_of(teacher).post, run, {"id": "1", "do": "sync"}, "application/json")
    assert console().text.count("Disconnect") == 3
    lesson.join("Dee")
    assert console().text.count("Disconnect") == 4
    joining.remove_device(teacher, lesson.id, lesson.players["Ana"].device_id)
    assert poll(client) == '{"stage":"gone"}'


def test_a_district_lists_classes_for_review_by_member_of_staff(
    lesson, reviewer, browser_of, monkeypatch
):
    stages.end_session(lesson.teacher, lesson.id)
    submitting.submit(lesson.teacher, lesson.id)
    client, option = browser_of(reviewer), f'<option value="{lesson.group.pk}"'
    assert option in client.get("/review/").text
    monkeypatch.setattr("web.forms.filters.MOST_CLASSES", 0)
    assert option not in client.get("/review/").text
    assert option in client.get("/review/", {"staff": lesson.teacher.pk}).text
    assert lesson.session.title in client.get("/review/", {"group": lesson.group.pk}).text


@pytest.mark.parametrize("wrong", ["code", "name"])
def test_a_refused_claim_leaves_a_student_the_seat_that_they_had(lobby, browser_of, wrong):
    ana, client = lobby.join("Ana"), browser_of()
    client.cookies["aside_seat"] = lobby.keys["Ana"]
    code = "WRONG1" if wrong == "code" else lobby.session.code
    chosen = 0 if wrong == "name" else lobby.participant("Ben").pk
    assert "problem" in client.post(f"/join/{code}/", {"participant": chosen}).text
    assert joining.identify(lobby.keys["Ana"]) == ana
