import io
import json
import zipfile
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from debrief import exporting, leading
from debrief.answering import save_answer
from debrief.reports.formats import RENDERERS
from debrief.reports.session import report_for, session_document
from debrief.review import deciding, submitting
from people import groups, organisations
from people.refusals import Invalid, Refused
from sessions_app import moderating, stages
from tests.cast import Lesson, Therapy, make_colleague
from tests.files import FORMATS, text_of


def held(lesson):
    lesson.open().start().play_scene()
    stages.end_session(lesson.teacher, lesson.id)
    return lesson


def words(reviewer, revision, format="json"):
    document = deciding.read(reviewer, deciding.get_revision(reviewer, revision.pk))
    return text_of(format, RENDERERS[format](document))


def hide_pushed(lesson):
    line = next(n for n, said in lesson.table.words.items() if "pushed" in str(said))
    moderating.hide_line(lesson.teacher, lesson.ref, line)


def test_a_pinned_report_gives_the_same_files_as_the_report_itself(teacher, reviewer):
    lesson = held(Lesson(teacher))
    revision, report = (
        submitting.submit(teacher, lesson.id),
        session_document(report_for(teacher, lesson.id)),
    )
    for format in FORMATS:
        assert words(reviewer, revision, format) == text_of(format, RENDERERS[format](report))
    assert submitting.submit(teacher, lesson.id) == revision


def test_approval_pins_that_revision_and_a_later_change_is_a_new_one(teacher, reviewer):
    lesson = held(Lesson(teacher))
    first = deciding.decide(reviewer, submitting.submit(teacher, lesson.id).pk, approve=True)
    hide_pushed(lesson)
    submitting.catch_up_all()
    (second,) = deciding.queue(reviewer, status="waiting")
    assert (second.number, list(deciding.queue(reviewer, status="approved"))) == (2, [first])
    assert ['"withheld": 1' in words(reviewer, each) for each in (first, second)] == [True, True]
    assert "pushed me" not in words(reviewer, first) + words(reviewer, second)
    with pytest.raises(Refused, match="already"):
        deciding.decide(reviewer, first.pk, approve=False, comment="On second thoughts.")


def test_what_changed_while_it_was_being_read_cannot_be_approved(teacher, reviewer):
    lesson = held(Lesson(teacher))
    read = submitting.submit(teacher, lesson.id)
    prompt = lesson.session.debrief.prompts.first()
    save_answer(lesson.players["Ana"], lesson.id, prompt.pk, ["4"])
    with pytest.raises(Refused, match="has changed"):
        deciding.decide(reviewer, read.pk, approve=True)
    assert [each.number for each in deciding.queue(reviewer)] == [2]


def test_a_returned_report_waits_to_be_submitted_again(teacher, reviewer, browser_of):
    lesson = held(Lesson(teacher))
    first = submitting.submit(teacher, lesson.id)
    with pytest.raises(Invalid):
        deciding.decide(reviewer, first.pk, approve=False)
    with pytest.raises(Refused, match="your own"):
        deciding.decide(teacher, first.pk, approve=True)
    deciding.decide(reviewer, first.pk, approve=False, comment="Hide the push.")
    hide_pushed(lesson)
    submitting.catch_up_all()
    assert not deciding.queue(reviewer, status="waiting")
    assert "was returned" in browser_of(teacher).get("/").text
    assert submitting.submit(teacher, lesson.id, note="Done.").number == 2
    assert "was returned" not in browser_of(teacher).get("/").text


def test_an_organisation_can_have_every_report_submitted(teacher, reviewer):
    held(Lesson(teacher))
    submitting.catch_up_all()
    organisations.set_rules(teacher, needs_second_factor=False, reviews_everything=True)
    lesson = held(Lesson(teacher))
    submitting.catch_up_all()
    assert [each.session_id for each in deciding.queue(reviewer)] == [lesson.id]
    leading.resume(teacher, lesson.id)
    leading.go_to_phase(teacher, lesson.id, 1)
    stages.end_session(teacher, lesson.id)
    submitting.catch_up_all()
    assert deciding.queue(reviewer).get().number == 2


def test_a_therapy_groups_report_arrives_without_names(therapist, reviewer, browser_of):
    group = Therapy(therapist).open().start()
    groups.update_group(therapist, group.group.pk, name="Anxious Tuesdays")
    Therapy(therapist, "Zed Quirk")
    group.move("gm", "scene", text="Ana Díaz drops the tray on Zed.")
    group.end()
    assert "Díaz" in str(report_for(therapist, group.id))
    revision, client = (
        submitting.submit(therapist, group.id, note="Ben was quiet."),
        browser_of(reviewer),
    )
    shown = [words(reviewer, revision, format) for format in FORMATS]
    shown += [client.get(page).text for page in ("/review/", f"/review/{revision.pk}/")]
    assert "drops the tray" in shown[-1]
    for name in ("Ana ", "Díaz", "Ben", "Zed", "Anxious", str(group.group.pk)):
        assert not any(name in text for text in shown), name
    assert not deciding.queue(reviewer, group=str(group.group.pk))


def test_the_queue_filters_and_downloads_what_it_shows(teacher, therapist, reviewer):
    today = timezone.localdate(timezone=teacher.organisation.zone)
    other = make_colleague(teacher, "other", "teacher")
    with time_machine.travel(timezone.now() - timedelta(days=9)):
        earlier = held(Lesson(teacher, starts_at=timezone.now() + timedelta(days=9)))
    lessons = [earlier, held(Lesson(other)), held(Therapy(therapist))]
    old, theirs, therapy = (submitting.submit(each.teacher, each.id) for each in lessons)
    deciding.decide(reviewer, old.pk, approve=True)
    for filters, expected in (
        ({"staff": other.pk}, {theirs}),
        ({"group": str(lessons[0].group.pk)}, {old}),
        ({"group": "therapy"}, {therapy}),
        ({"status": "waiting"}, {theirs, therapy}),
        ({"last_day": today - timedelta(days=1)}, {old}),
        ({"first_day": today, "staff": teacher.pk}, set()),
    ):
        assert set(deciding.queue(reviewer, **filters)) == expected, filters
    export = exporting.request_reviewed(reviewer, format="json", status="waiting")
    exporting.make_export(export.pk)
    with exporting.finished_export(reviewer, export.pk).file.open() as file:
        bundle = zipfile.ZipFile(io.BytesIO(file.read()))
    found = {json.loads(bundle.read(name))["group"] for name in bundle.namelist()}
    assert found == {"Sample group", "Therapy group"}


def test_each_quick_submission_and_verdict_is_in_the_trail(teacher, reviewer):
    lesson = held(Lesson(teacher))
    for _twice in range(2):
        revision = submitting.submit(teacher, lesson.id)
        deciding.decide(reviewer, revision.pk, approve=False, comment="Not yet.")
    entries = teacher.organisation.audit.filter(action__startswith="review").order_by("id")
    assert [each.action for each in entries] == ["review.submit", "review.return"] * 2


def test_submitting_what_is_already_there_keeps_the_note_and_says_what_happened(
    teacher, reviewer, browser_of
):
    lesson = held(Lesson(teacher))
    for note in ("", "See scene 1.", "See scene 1."):
        revision = submitting.submit(teacher, lesson.id, note=note)
    assert (revision.number, revision.note) == (1, "See scene 1.")
    deciding.decide(reviewer, revision.pk, approve=True)
    page = browser_of(teacher).post(f"/sessions/{lesson.id}/submit/", follow=True)
    assert "already been approved" in page.text


def test_a_zips_json_says_which_revision_it_is_and_who_decided(teacher, reviewer, made):
    lesson = held(Lesson(teacher))
    deciding.decide(reviewer, submitting.submit(teacher, lesson.id).pk, approve=True)
    export = exporting.request_reviewed(reviewer, format="json", group=str(lesson.group.pk))
    assert "sample-group" in export.filename
    bundle = zipfile.ZipFile(io.BytesIO(made(export)))
    review = json.loads(bundle.read(bundle.namelist()[0]))["review"]
    expected = {"revision": 1, "status": "approved", "reviewer": "Sample reviewer"}
    assert review.items() >= expected.items()
    assert review["reviewed_at"].endswith(("-05:00", "-06:00"))
