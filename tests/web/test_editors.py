"""The editors of scenarios and frameworks, used with two tabs and second thoughts."""

import pytest

from debrief.frameworks import authoring as frameworks
from debrief.frameworks import library as framework_library
from people import tokens
from sessions_app.content import authoring, library
from sessions_app.content.editions import make_lesson
from sessions_app.models import OwnScenario
from tests.cast import Lesson
from tests.forms import main_form


class Tab:
    def __init__(self, client, url):
        self.client, self.url, self.page = client, url, client.get(url).text

    def save(self, changes=None, button=None):
        response = self.client.post(
            self.url, main_form(self.page).pressed(button) | (changes or {})
        )
        self.page = response.text or self.page
        return response


@pytest.fixture
def client(teacher, browser_of):
    return browser_of(teacher)


@pytest.fixture
def editor(client):
    return lambda source: Tab(client, client.post(f"/{source}/copy/").url)


def own(teacher):
    scenarios = [row.scenario for row in teacher.scenarios.all()]
    return scenarios + [row.framework for row in teacher.frameworks.all()]


NEW_PHASE = {
    "phases-6-title": "Mine",
    "phases-6-script": "Go.",
    "phases-6-questions-0-text": "Tea?",
}
ADDITIONS = [
    ("frameworks/gibbs", NEW_PHASE),
    ("library/left-on-read", {"scenes-4-text": "Tea?"}),
]


@pytest.mark.parametrize(("source", "addition"), ADDITIONS)
def test_an_older_tab_deletes_nothing_and_loses_nothing(teacher, client, editor, source, addition):
    older = editor(source)
    newer = Tab(client, older.url)
    assert newer.save(addition).status_code == 302
    assert newer.save(addition).status_code == 302  # its reply was lost
    (kept,) = own(teacher)
    assert "changed somewhere else" in older.save({"title": "From the older tab"}).text
    assert "needs correcting" not in older.page
    assert own(teacher) == [kept]
    assert "required" in older.save({"title": ""}, "Save as a copy").text
    older.save({"title": "From the older tab"}, "Save as a copy")
    assert {each.title: "Tea?" in repr(each) for each in own(teacher)} == {
        kept.title: True,
        "From the older tab": False,
    }


@pytest.mark.parametrize(("source", "addition"), ADDITIONS)
def test_an_older_tab_replaces_only_what_it_was_told_of(teacher, client, editor, source, addition):
    older = editor(source)
    Tab(client, older.url).save({"title": "Second"})
    older.save(addition)
    Tab(client, older.url).save({"title": "Third"})
    assert "changed somewhere else" in older.save(button="Replace").text
    assert older.save(button="Replace").status_code == 302
    (kept,) = own(teacher)
    assert "Tea?" in repr(kept)


@pytest.mark.parametrize(("source", "addition"), ADDITIONS)
def test_what_was_typed_outlives_a_deletion(teacher, client, editor, source, addition):
    tab = editor(source)
    client.post(tab.url.replace("edit", "delete"))
    assert "was deleted after you opened it" in tab.save(addition).text
    tab.save()
    (kept,) = own(teacher)
    assert "Tea?" in repr(kept)


@pytest.mark.parametrize("source", ["frameworks/gibbs", "scenarios/left-on-read"])
def test_a_program_that_sends_its_revision_overwrites_nothing(teacher, browser_of, source):
    api = browser_of(HTTP_AUTHORIZATION=f"Token {tokens.issue_token(teacher)[1]}")
    shelf, body = f"/api/v1/{source.split('/')[0]}/", api.get(f"/api/v1/{source}/").json()
    url = f"{shelf}{api.post(shelf, body, 'application/json').json()['id']}/"
    seen = {"Revision": api.get(url)["Revision"]}

    def put(title, headers):
        return api.put(url, body | {"title": title}, "application/json", headers=headers)

    assert put("One", seen).status_code == 200
    assert put("Two", seen).json()["code"] == "stale"
    assert api.get(url).json()["title"] == "One"
    assert put("Three", {}).status_code == 200


@pytest.mark.parametrize(
    ("places", "order"),
    [
        ({4: 1}, [4, 0, 1, 2, 3, 5]),
        ({0: 3}, [1, 2, 0, 3, 4, 5]),
        ({0: 2, 1: 1}, [1, 0, 2, 3, 4, 5]),
        ({1: 99, 2: ""}, [0, 2, 3, 4, 5, 1]),
    ],
)
def test_phases_are_put_in_order_with_their_questions(teacher, editor, places, order):
    editor("frameworks/gibbs").save({f"phases-{n}-ORDER": place for n, place in places.items()})
    phases = framework_library.built_in()["gibbs"].phases
    assert list(own(teacher)[0].phases) == [phases[n] for n in order]


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({f"phases-{n}-DELETE": "on" for n in range(6)}, "needs at least one phase."),
        ({"phases-0-title": ""}, "This field is required."),
        ({"phases-6-questions-0-text": "Tea?"}, "Give the new phase a title"),
        ({"phases-6-title": "Mine", "phases-6-script": "Go."}, "“Mine” needs a question."),
        ({"phases-6-questions-0-choices": "Tea\nCoffee"}, "This field is required."),
    ],
)
def test_half_a_framework_gets_a_sentence_and_drops_nothing(teacher, editor, changes, sentence):
    tab = editor("frameworks/gibbs")
    before = own(teacher)
    assert sentence in tab.save(changes).text
    assert own(teacher) == before


def test_a_practice_line_is_used_however_its_voice_is_typed(teacher, editor):
    tab, box = editor("library/left-on-read"), "scenes-0-thoughts"
    assert "The voices are Romeo, " in tab.save({box: "Juliet: Wait."}).text
    assert "just one line" in tab.save({box: "Romeo: Go.\r\nromeo: Stay."}).text
    tab.save({box: "Romeo: Go.\r\nLADY  MACBETH: Win."})
    assert own(teacher)[0].scenes[0].thoughts == {"romeo": "Go.", "lady_macbeth": "Win."}
    assert "Lady Macbeth: Win." in tab.client.get(tab.url).text


def test_a_practice_line_that_was_stored_under_a_name_is_used(teacher):
    data = authoring.portable(library.built_in()["left-on-read"])
    data["scenes"][0]["thoughts"] = {"Romeo": "Go."}
    stored = OwnScenario.objects.create(owner=teacher, data=data).scenario
    assert make_lesson(stored).scenario.scenes[0].thoughts == {"romeo": "Go."}


def test_ties_follow_a_renamed_character_and_go_with_a_removed_one(teacher, editor):
    tab = editor("library/the-family")
    assert (
        "younger age" in tab.save({"characters-0-name": "Gran", "youngest": 50, "oldest": 9}).text
    )
    assert tab.save({"youngest": 9, "characters-1-DELETE": "on"}).status_code == 302
    gran, dev, *_others = own(teacher)[0].characters
    assert (gran.name, dev.name, [*dev.ties]) == ("Gran", "Dev", ["Gran"])


@pytest.mark.parametrize("retyped", [{}, {"characters-2-ties": "Gran: grandson\nNan: lodger"}])
def test_ties_follow_when_one_character_takes_anothers_name(teacher, client, editor, retyped):
    editor("library/the-family").save({"characters-2-ties": "Nan: grandson\nCarol: lodger"})
    tab = Tab(client, f"/library/{own(teacher)[0].id}/edit/")
    tab.save({"characters-0-name": "Gran", "characters-1-name": "Nan"} | retyped)
    _gran, nan, dev, *_others = own(teacher)[0].characters
    assert dev.ties == {"Gran": "grandson", "Nan": "lodger"}
    assert "Gran" in nan.ties


def test_a_passage_at_its_limit_may_have_line_breaks(teacher, editor):
    editor("library/left-on-read").save({"scenes-0-text": "a\r\n" * 399 + "bb"})
    assert len(own(teacher)[0].scenes[0].text) == 800


def test_a_new_scenario_is_written_from_nothing(teacher, client):
    tab = Tab(client, "/library/new/?game=screwed")
    assert "at least one scene" in tab.save({"title": "Mine", "summary": "Short."}).text
    tab.save({"scenes-0-text": "Second", "scenes-1-text": "First", "scenes-1-ORDER": 1})
    assert [scene.text for scene in own(teacher)[0].scenes] == ["First", "Second"]


def test_deleting_a_framework_says_which_sessions_lose_it(teacher, client):
    mine, lesson = frameworks.copy_framework(teacher, "gibbs").id, Lesson(teacher)
    frameworks.choose(teacher, lesson.id, framework=mine)
    page = client.get(f"/frameworks/{mine}/").text
    assert "for good? 1 scheduled session will use Six phases instead." in page
    client.post(f"/frameworks/{mine}/delete/")
    assert lesson.session.framework == ""
