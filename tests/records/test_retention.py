import re

import pytest

from debrief.reports.session import report_for
from debrief.review import submitting
from people.models import Group, Student
from people.refusals import Invalid
from records import documents, follow_ups, notes
from records.models import Client, Note, RecordsRequest, Retention
from records.oversight import requesting, retention
from records.oversight.retention import Due
from sessions_app import stages
from sessions_app.models import Session
from tests.cast import Lesson
from tests.records.test_erasure import everything_stored

MONTH = 32 * 24 * 3600
EVERYTHING = dict.fromkeys(Retention.Kind.values, 1)


def apply(admin, **policy):
    retention.set_policy(admin, policy)
    retention.apply_policies()


def test_nothing_is_deleted_until_there_is_a_policy_and_the_admins_page_asks_for_one(
    child, admin, wait, browser_of
):
    wait(120 * MONTH)
    retention.apply_policies()
    assert "Set a retention policy" in browser_of(admin).get("/overview/").text
    assert retention.preview(admin, EVERYTHING)["sessions"] == Due(2, 0)
    apply(admin)
    assert "Her answer." in everything_stored()
    assert "Set a retention policy" not in browser_of(admin).get("/overview/").text


def test_saving_starts_the_deleting_and_the_page_says_how_much_is_left(
    child, admin, wait, browser_of, monkeypatch
):
    wait(3 * MONTH)
    client, queued = browser_of(admin), []
    monkeypatch.setattr(retention.apply_policies, "delay", lambda: queued.append(True))
    preview = client.post("/retention/", {"sessions": 1}).text
    assert not queued
    confirm = re.search(r'name="confirm" value="(.*?)"', preview)[1]
    saved = client.post("/retention/", {"sessions": 1, "confirm": confirm}).url
    assert queued
    assert "Still to be deleted: 2." in client.get(saved).text
    retention.apply_policies()
    assert "Nothing is left to delete" in client.get(saved).text


def test_words_go_and_the_session_stays(child, admin, teacher, wait):
    submitting.submit(teacher, child.lesson.id)
    wait(5 * MONTH)
    apply(admin, words=6)
    assert "His thought" in everything_stored()
    wait(MONTH)
    retention.apply_policies()
    submitting.catch_up_all()
    for words in ("His thought", "His answer", "His unnamed", "table’s answer", "tray tips"):
        assert words not in everything_stored()
    assert [person.moves for person in report_for(teacher, child.lesson.id).people] == [1, 1, 0, 0]
    assert retention.preview(admin, {"words": 6}) == {"words": Due(0, 0)}


def test_sessions_go_and_therapy_notes_stay(child, admin, therapist, wait, browser_of):
    signed = documents.note_text(notes.get_note(therapist, child.notes["Ana"].pk))
    wait(MONTH)
    apply(admin, sessions=1)
    assert not Session.objects.exists()
    assert documents.note_text(notes.get_note(therapist, child.notes["Ana"].pk)) == signed
    for page in (
        f"/clients/{child.goal.client_id}/",
        f"/meetings/{child.notes['Ben'].visit.meeting.pk}/",
    ):
        assert browser_of(therapist).get(page).status_code == 200


def test_a_hold_keeps_everything_about_that_student_until_it_is_lifted(
    child, admin, teacher, stranger, wait
):
    other = Lesson(stranger).open().start()
    follow_ups.update(teacher, follow_ups.still_open(teacher).get().pk, closed=True)
    request = child.request()
    requesting.close(admin, request.pk, keep_hold=True)
    wait(MONTH)
    due = retention.preview(admin, EVERYTHING)
    assert (due["sessions"], due["therapy"], due["follow_ups"]) == (Due(0, 2), Due(3, 1), Due(0, 1))
    apply(admin, **EVERYTHING)
    for hers in ("answer", "assessment", "flag", "goal"):
        assert f"Her {hers}." in everything_stored()
    assert Client.objects.count() == Note.objects.count() == 1
    requesting.set_hold(admin, request.pk, False)
    retention.apply_policies()
    assert list(Session.objects.all()) == [other.session]
    assert list(Group.objects.all()) == [other.group]
    assert {student.organisation for student in Student.objects.all()} == {stranger.organisation}
    assert not RecordsRequest.objects.exists()
    assert "Díaz" not in everything_stored()


def test_a_game_that_was_continued_is_kept_as_long_as_its_last_day(teacher, admin, wait):
    first = Lesson(teacher).open().start().play_scene()
    stages.end_session(teacher, first.id)
    wait(MONTH)
    second = first.continued().open()
    stages.start_play(teacher, second.id)
    stages.end_session(teacher, second.id)
    kept = retention.preview(admin, {"sessions": 1, "words": 1, "groups": 1})
    assert kept == {"sessions": Due(0, 1), "words": Due(0, 1), "groups": Due(0, 0)}
    apply(admin, sessions=1)
    assert Session.objects.count() == 2
    wait(MONTH)
    going = retention.preview(admin, {"sessions": 1, "words": 1, "groups": 1})
    assert going == {"sessions": Due(2, 0), "words": Due(2, 0), "groups": Due(1, 0)}
    retention.apply_policies()
    assert not Session.objects.exists()


def test_the_page_saves_only_the_periods_that_were_previewed(admin, browser_of):
    client = browser_of(admin)
    previewed = (
        client.post("/retention/", {"words": 60})
        .text.partition('name="confirm" value="')[2]
        .partition('"')[0]
    )
    client.post("/retention/", {"words": 6, "confirm": previewed})
    assert not retention.policy_of(admin)
    client.post("/retention/", {"words": 60, "confirm": previewed})
    assert retention.policy_of(admin)["words"] == 60
    with pytest.raises(Invalid):
        retention.set_policy(admin, {"words": 0})
