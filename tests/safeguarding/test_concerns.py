"""A concern's life, from raised to closed, and who may see it."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from unittest import mock

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import Http404
from django.utils import timezone

from debrief import concerns as answers
from people.models import AuditEntry, Role
from people.refusals import Refused
from people.tokens import issue_token
from records import follow_ups
from records.oversight import departures
from records.oversight.trail import Search
from records.safeguarding import concerns, decisions, escalation
from sessions_app import moderating, pairing, playing, rehearsing, stages
from sessions_app.concerns.talk import ask_to_talk
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Concern
from tests.cast import make_colleague, screen
from tests.safeguarding.words import ABUSE, INSULT, MARK, REAL


def test_it_leads_today_with_no_name_or_words_until_it_is_dealt_with(concern, teacher, browser_of):
    client, url = browser_of(teacher), f"/concerns/{concern.pk}/"
    for page in (client.get(path).text for path in ("/", "/concerns/")):
        assert (url in page, "Ben" in page, MARK in page) == (True, False, False)
    page = client.get(url).text
    for expected in (REAL, "Ben Sample", "The tray tips.", "You could say", "It’s fine, show it"):
        assert expected in page
    assert url in client.get("/").text  # reading it is not dealing with it
    client.post(url, {"action": "follow_up"})
    assert (url in client.get("/").text, "still open" in client.get("/").text) == (False, True)
    assert MARK not in follow_ups.still_open(teacher).get().text
    for _tap in range(2):
        assert client.post(url, {"action": "close", "note": "We talked."}).status_code == 302
    assert "still open" not in client.get("/").text
    assert decisions.decide(teacher, concern.pk, action="reopen").closed_at is None
    assert [step.action for step in concern.steps.all()] == ["read", "follow_up", "close", "reopen"]


def test_the_lead_gets_only_what_is_passed_on_and_alone_closes_it(concern, teacher, lead):
    with pytest.raises(Http404):
        concerns.read(lead, concern.pk)
    decisions.decide(teacher, concern.pk, action="pass", note="He went quiet after.")
    assert list(concerns.waiting_for(lead)) == [concern]
    assert concerns.read(lead, concern.pk).text == REAL
    assert list(concerns.waiting_for(lead)) == [concern]  # reading it is not dealing with it
    decisions.decide(lead, concern.pk, action="note", note="I will see him at noon.")
    assert not concerns.waiting_for(lead)
    for actor, action in ((teacher, "close"), (lead, "show")):
        with pytest.raises(PermissionDenied):
            decisions.decide(actor, concern.pk, action=action)
    assert decisions.decide(teacher, concern.pk, action="show").closed_at is None
    assert decisions.decide(lead, concern.pk, action="close").closed_at


def test_a_lead_who_passes_their_own_on_doesnt_read_it_for_the_other(concern, teacher):
    other = make_colleague(teacher, "lead", Role.LEAD)
    decisions.decide(teacher, concern.pk, action="pass")
    concerns.read(teacher, concern.pk)
    assert [list(concerns.waiting_for(each)) for each in (teacher, other)] == [[], [concern]]


def test_someone_who_works_alone_is_told_to_pass_it_on_in_person(concern, teacher):
    with pytest.raises(Refused, match="in person"):
        decisions.decide(teacher, concern.pk, action="pass")


def test_unread_safety_and_asked_go_to_the_lead_with_one_mail_that_says_nothing(
    wait, concern, lesson, teacher, lead, delivered
):
    lesson.move("Ana", "build", text=INSULT)
    ask_to_talk(lesson.players["Cy"], lesson.id)
    lesson.move("Cy", "build", text=ABUSE)
    concerns.read(teacher, Concern.objects.get(topic="abuse").pk)
    wait(29 * 60)
    escalation.escalate_and_tell()
    assert (list(concerns.concerns_of(lead)), delivered()) == ([], [])
    wait(61)
    for _sweep in range(2):
        escalation.escalate_and_tell()
    assert sorted(each.text for each in concerns.waiting_for(lead)) == ["", REAL]
    (mail,) = delivered()
    assert mail.to == [lead.email]
    assert not any(word in mail.subject + mail.body for word in (MARK, "Ben", "Sample"))


def test_it_waits_for_a_lead_to_be_appointed_and_isnt_stranded_by_a_leaver(concern, teacher, admin):
    concerns.read(teacher, concern.pk)
    departures.set_active(admin, teacher.pk, False)
    escalation.escalate_and_tell()
    assert list(concerns.waiting_for(make_colleague(teacher, "lead", Role.LEAD))) == [concern]


def test_when_its_lead_leaves_it_comes_back_and_the_next_lead_hears_of_it(
    concern, teacher, lead, admin
):
    decisions.decide(teacher, concern.pk, action="pass")
    concerns.read(lead, concern.pk)
    departures.set_active(admin, lead.pk, False)
    escalation.escalate_and_tell()
    assert list(concerns.waiting_for(teacher)) == [concern]
    decisions.decide(teacher, concern.pk, action="note", note="There is no lead.")
    successor = make_colleague(teacher, "successor", Role.LEAD)
    decisions.decide(teacher, concern.pk, action="pass")
    decisions.decide(successor, concern.pk, action="note", note="Seen.")
    third = make_colleague(teacher, "third", Role.LEAD)
    departures.set_active(admin, successor.pk, False)
    escalation.escalate_and_tell()
    assert list(concerns.waiting_for(third)) == [concern]


@pytest.mark.parametrize(("action", "roles"), [("follow_up", []), ("pass", [Role.LEAD])])
def test_it_moves_with_its_class_and_waits_for_whoever_takes_that(
    concern, teacher, lead, admin, action, roles
):
    taker = make_colleague(teacher, "taker", Role.TEACHER, *roles)
    decisions.decide(teacher, concern.pk, action=action)
    departures.transfer(admin, teacher.pk, to=taker.pk, kinds=["class"], reason="A new post.")
    assert (list(concerns.concerns_of(teacher)), list(concerns.waiting_for(taker))) == (
        [],
        [concern],
    )


def test_hide_works_after_a_mistaken_bring_back(concern, lesson, teacher):
    decisions.decide(teacher, concern.pk, action="hide")
    moderating.show_line(teacher, lesson.ref, concern.line)
    assert MARK in screen(lesson, lesson.players["Ana"])
    decisions.decide(teacher, concern.pk, action="hide")
    assert MARK not in screen(lesson, lesson.players["Ana"])


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has only one lock")
@pytest.mark.parametrize("meanwhile", ["read", "transfer"])
def test_an_answer_being_saved_deadlocks_with_nothing_that_staff_do(
    lesson, reach, answer, teacher, lead, admin, meanwhile
):
    prompt, taker = reach(lesson, "text"), make_colleague(teacher, "taker", Role.TEACHER)
    ask_to_talk(lesson.players["Ana"], lesson.id)
    passed = decisions.decide(teacher, Concern.objects.get().pk, action="pass")
    answer(lesson, prompt, "Ben", ABUSE)
    Concern.objects.filter(kind="safety").update(unread_since=timezone.now() - timedelta(hours=1))
    holding, screen_answer = threading.Event(), answers.screen

    def screen_slowly(*arguments):
        holding.set()
        time.sleep(0.7)
        screen_answer(*arguments)

    def save():
        with closing(connection):
            answer(lesson, prompt, "Ben", f"{ABUSE} again")

    with mock.patch.object(answers, "screen", screen_slowly), ThreadPoolExecutor(1) as pool:
        saving = pool.submit(save)
        holding.wait(10)
        if meanwhile == "read":
            concerns.read(lead, passed.pk)
        else:
            departures.transfer(admin, teacher.pk, to=taker.pk, kinds=["class"], reason="Leaving.")
        saving.result()
    assert Concern.objects.get(kind="safety").text.endswith("again")


def test_nothing_is_decided_about_words_that_arrived_since_it_was_read(lesson, reach, answer):
    prompt = reach(lesson, "text")
    answer(lesson, prompt, "Ben", INSULT)
    read = concerns.read(lesson.teacher, Concern.objects.get().pk)
    answer(lesson, prompt, "Ben", f"{INSULT}. {ABUSE}")
    with pytest.raises(Refused, match="Read it again"):
        decisions.decide(lesson.teacher, read.pk, action="show", revision=read.revision)
    assert Concern.objects.get().kind == "safety"


def test_a_paired_phone_reads_its_own_sessions_until_soon_after_the_end(
    wait, concern, lesson, browser_of
):
    phone, url = browser_of(REMOTE_ADDR="192.0.2.9"), f"/pair/concerns/{concern.pk}/"
    phone.post("/pair/", {"code": pairing.offer(lesson.teacher, lesson.id).code})
    other = lesson.again().open().start()
    ask_to_talk(other.players["Ana"], other.id)
    assert phone.get("/pair/concerns/").text.count("Open in private") == 1
    assert REAL in phone.get(url).text
    phone.post(url, {"action": "hide"})
    assert "read in private" not in screen(lesson, lesson.teacher)
    stages.end_session(lesson.teacher, lesson.id)
    assert REAL in phone.get(url).text
    wait(16 * 60)
    assert phone.get(url).status_code == 404


def test_the_api_lists_the_callers_own_and_the_trail_has_each_reading(
    concern, lesson, teacher, admin, browser_of
):
    def listed(staff):
        client = browser_of(HTTP_AUTHORIZATION=f"Token {issue_token(staff)[1]}")
        return client.get("/api/v1/concerns/").json()

    lesson.move("Ana", "build", text=INSULT)
    ask_to_talk(lesson.players["Cy"], lesson.id, text="Can we talk later?")
    assert [(each["kind"], each["text"]) for each in listed(teacher)["results"]] == [
        ("asked", "Can we talk later?"),
        ("safety", REAL),
        ("unkind", INSULT),
    ]
    assert listed(admin)["count"] == 0
    assert Concern.objects.filter(unread_since=None).count() == 0
    concerns.read(teacher, concern.pk)
    search = Search(admin)
    lines = search.lines(search.entries.filter(action__startswith="concern"))
    assert [line.action for line in lines] == ["concern.read"] * 2 + ["concern.raise"] * 3
    assert not any(line.students or line.subject for line in lines)


def test_a_rehearsal_shows_what_happens_and_keeps_nothing(wait, lesson, teacher, lead):
    session = rehearsing.rehearse(teacher, lesson.session.lesson)
    stages.start_play(teacher, session.pk)
    playing.make_move(teacher, TableRef(session.pk, 1), {"by": "gm", "move": "scene", "text": REAL})
    wait(3600)
    assert [concerns.concerns_of(each).count() for each in (teacher, lead)] == [1, 0]
    rehearsing.rehearse(teacher, lesson.session.lesson)
    assert not Concern.objects.exists()
    assert not AuditEntry.objects.filter(action__startswith="concern")


def test_an_admin_tries_a_sentence_against_unsaved_phrases(teacher, browser_of):
    client = browser_of(teacher)
    form = {"safety_phrases": "the quarry", "escalate_minutes": 10, "text": "At THE quarry!"}
    assert "concern about safety" in client.post("/safeguarding/", form | {"try": ""}).text
    teacher.organisation.refresh_from_db()
    assert (teacher.organisation.safety_phrases, Concern.objects.count()) == ("", 0)
    too_long = form | {"unkind_phrases": "x" * 101}
    assert "x" * 101 in client.post("/safeguarding/", too_long).text
    client.post("/safeguarding/", form)
    assert "the quarry" in client.get("/safeguarding/").text
