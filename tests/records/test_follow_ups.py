import pytest

from people import tokens
from records import follow_ups
from records.models import FollowUp
from tests.cast import Lesson
from tests.forms import FormReader


@pytest.fixture
def flags(teacher):
    ana, ben, *_others = Lesson(teacher).group.students.all()
    texts = {ana: "Ring home.\nAsk about lunch.", ben: "Seemed tired."}
    return [follow_ups.flag(teacher, student=who.pk, text=text) for who, text in texts.items()]


def boxes(page):
    """As a browser sends them."""
    return FormReader(page.text).fields


def typed(flag, text):
    return {f"{flag.pk}-text": text}


def stored(flag):
    found = FollowUp.objects.get(pk=flag.pk)
    return found.text, found.closed_at is not None


@pytest.mark.parametrize("page", ["/", "/follow-ups/"])
def test_closing_one_saves_what_was_typed_in_every_box(flags, teacher, browser_of, page):
    (ana, ben), client = flags, browser_of(teacher)
    sent = boxes(client.get(page)) | typed(ana, "Rang.") | typed(ben, "Half typed")
    for _twice in range(2):
        assert client.post("/follow-ups/", sent | {"close": ana.pk}).status_code == 302
    assert (stored(ana), stored(ben)) == (("Rang.", True), ("Half typed", False))
    assert teacher.organisation.audit.filter(action="follow_up.close").count() == 1


def test_a_closed_one_is_reached_from_today_and_opened_again(flags, teacher, admin, browser_of):
    client = browser_of(teacher)
    for flag in flags:
        client.post("/follow-ups/", {"close": flag.pk})
    assert 'href="/follow-ups/#closed"' in client.get("/").text
    assert "Seemed tired." in client.get("/follow-ups/").text
    assert "Seemed tired." not in browser_of(admin).get("/follow-ups/").text
    assert browser_of(admin).post("/follow-ups/", {"reopen": flags[1].pk}).status_code == 404
    client.post("/follow-ups/", {"reopen": flags[1].pk})
    assert "Seemed tired." in client.get("/").text
    assert teacher.organisation.audit.filter(action="follow_up.reopen").count() == 1


def test_an_old_tab_undoes_nothing_and_asks_before_it_replaces(flags, teacher, browser_of):
    (ana, ben), client = flags, browser_of(teacher)
    old = boxes(client.get("/"))
    follow_ups.update(teacher, ana.pk, text="From my phone.", closed=True)
    client.post("/follow-ups/", old)
    assert (stored(ana), stored(ben)) == (("From my phone.", True), (ben.text, False))
    asked = client.post("/follow-ups/", old | typed(ana, "Mine.") | typed(ben, "Rested."))
    assert "changed elsewhere, to “From my phone.”" in asked.text
    assert (stored(ana)[0], stored(ben)[0]) == ("From my phone.", "Rested.")
    client.post("/follow-ups/", boxes(asked))
    assert stored(ana) == ("Mine.", True)


def test_words_that_are_refused_stay_in_their_box_and_nothing_closes(flags, teacher, browser_of):
    ana, client = flags[0], browser_of(teacher)
    sent = boxes(client.get("/")) | typed(ana, "x" * 1001) | {"close": ana.pk}
    assert boxes(client.post("/follow-ups/", sent))[f"{ana.pk}-text"] == "x" * 1001
    assert stored(ana) == (ana.text, False)


def test_the_api_lists_closed_ones_and_changes_only_what_it_is_given(flags, teacher, browser_of):
    api = browser_of(HTTP_AUTHORIZATION=f"Token {tokens.issue_token(teacher)[1]}")
    ana, ben = flags
    for body in ({"closed": True}, {"text": "Rang."}):
        api.patch(f"/api/v1/follow-ups/{ana.pk}/", body, "application/json")
    for query, text in (("", ben.text), ("?closed=true", "Rang.")):
        assert [f["text"] for f in api.get(f"/api/v1/follow-ups/{query}").json()["results"]] == [
            text
        ]


def test_a_flag_adds_nothing_when_two_like_it_are_open(lesson, teacher):
    ana = lesson.participant("Ana").pk
    follow_ups.flag_in_session(teacher, lesson.id, ana)
    first = follow_ups.update(teacher, FollowUp.objects.get().pk, closed=True)
    follow_ups.flag_in_session(teacher, lesson.id, ana)
    follow_ups.update(teacher, first.pk, closed=False)
    follow_ups.flag_in_session(teacher, lesson.id, ana)
    assert follow_ups.still_open(teacher).count() == 2
