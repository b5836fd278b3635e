import zipfile
import zlib
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection

from debrief import exporting
from debrief.reports.session import report_for
from debrief.review import deciding, submitting
from games.scripts import replay
from people.models import Student
from people.refusals import Refused
from records import caseload, documents, notes
from records.models import Scrub
from records.oversight import departures, erasing, releasing, requesting, scrubbing
from sessions_app import moderating, playing, stages
from sessions_app.log import history, scripting
from tests.cast import Lesson, Suspects, Therapy, make_colleague, screen
from tests.records.conftest import NAMES


def everything_stored():
    def as_text(value):
        packed = isinstance(value, bytes | memoryview) and len(value)
        return zlib.decompress(value).decode() if packed else str(value)

    rows = (row for model in apps.get_models() for row in model.objects.values_list())
    return " ".join(as_text(value) for row in rows for value in row)


def database_files():
    if connection.vendor == "sqlite":
        name = Path(connection.settings_dict["NAME"])
        return b"".join(path.read_bytes() for path in name.parent.glob(f"{name.name}*"))
    with connection.cursor() as cursor:
        cursor.execute("CHECKPOINT")
        cursor.execute(
            "SELECT pg_read_binary_file(pg_relation_filepath(oid)) FROM pg_class "
            "WHERE relfilenode > 16383 AND relkind IN ('r', 'i', 't')"
        )
        return b"".join(content for (content,) in cursor.fetchall())


def erase(admin, name):
    request = requesting.open_request(admin, "erasure", name=name, requester="A parent")
    return erasing.erase(admin, request.pk)


def test_every_relation_to_a_student_is_handled():
    fields = [f for model in apps.get_models(include_auto_created=True) for f in model._meta.fields]
    theirs, found = {Student}, {f for f in fields if f.name == "student" and not f.is_relation}
    while new := {f for f in fields if f.related_model in theirs} - found:
        found |= new
        theirs |= {field.model for field in new}
    assert {f"{f.model._meta.label}.{f.name}" for f in found} == set(erasing.RELATIONS)


def test_nothing_of_the_student_is_left_in_a_row_a_file_or_the_database_file(
    child, admin, settings
):
    for each in (child.lesson, child.therapy):
        submitting.submit(each.teacher, each.id)
        exporting.make_export(exporting.request_export(each.teacher, each.id, "csv").pk)
    copy = child.request()
    releasing.preview(admin, copy.pk)
    releasing.release(admin, copy.pk, recipient="Her parent")
    request, exports = child.request("erasure"), Path(settings.MEDIA_ROOT) / "exports"
    files = [
        exports / str(pk) for pk in admin.organisation.staff.values_list("exports", flat=True) if pk
    ]
    assert all(b"Her answer" in path.read_bytes() for path in files)
    assert b"Her assessment" in database_files()

    erasing.erase(admin, request.pk)
    scrubbing.scrub()
    submitting.catch_up_all()
    stored, on_disk = everything_stored(), database_files()
    for hers in ("Her ", "Ana Díaz", "ana diaz", "Díaz", "about Ana", "Bonzo"):
        assert hers not in stored, hers
        assert hers.encode() not in on_disk, hers
    for his in (
        "His thought, about [name].",
        "His answer.",
        "His unnamed answer.",
        "The tray tips.",
    ):
        assert his in stored
    assert len(files) == 2
    assert not any(path.exists() for path in files)
    assert not Scrub.objects.exists()
    assert releasing.disclosures(admin).get().released_by == admin


def test_their_games_still_replay_and_everyone_elses_records_open(child, admin, therapist):
    before = [
        replay(scripting.export_script(each.teacher, each.ref))
        for each in (child.lesson, child.therapy)
    ]
    state = child.lesson.table.state
    erasing.erase(admin, child.request("erasure").pk)
    assert child.lesson.table.state == state
    for each, ending in zip((child.lesson, child.therapy), before, strict=True):
        assert replay(scripting.export_script(each.teacher, each.ref)) == ending
        for named in (True, False):
            report = report_for(each.teacher, each.id, named=named)
            assert (len(report.people), "Her " in str(report)) == (3, False)
    log = history.read_log(child.lesson.teacher, child.lesson.ref, with_hidden=True)
    assert ("A student", "(erased)") in [(line.entered_by, line.hidden_text) for line in log]
    assert [client.student.preferred_name for client in caseload.caseload(therapist)] == [
        "Ben",
        "Cy",
        "Dee",
    ]
    assert "about [name]." in documents.note_text(notes.get_note(therapist, child.notes["Ben"].pk))
    assert therapist.notices.first().kind == "erased"


def test_it_overrides_pinned_revisions_and_the_latest_keeps_its_verdict(child, admin, reviewer):
    lesson = child.lesson
    first = deciding.decide(reviewer, submitting.submit(lesson.teacher, lesson.id).pk, approve=True)
    moderating.hide_line(lesson.teacher, lesson.ref, min(lesson.table.words))
    second = deciding.decide(
        reviewer, submitting.submit(lesson.teacher, lesson.id).pk, approve=True
    )
    erasing.erase(admin, child.request("erasure").pk)
    first, second = (deciding.get_revision(reviewer, each.pk) for each in (first, second))
    assert deciding.read(reviewer, first) is None
    assert (second.status, second.latest) == ("approved", True)
    assert "His answer." in str(deciding.read(reviewer, second))
    assert "Her answer." not in str(deciding.read(reviewer, second))


def test_it_yields_to_a_hold(child, admin):
    hold, request = child.request(), child.request("erasure")
    assert erasing.plan(admin, request.pk).held
    with pytest.raises(Refused, match="hold"):
        erasing.erase(admin, request.pk)
    assert "Her answer." in everything_stored()
    requesting.close(admin, hold.pk)
    assert not erasing.erase(admin, request.pk).is_open


def test_mentions_in_class_are_offered_and_those_in_therapy_are_never_shown(child, admin):
    request = child.request("erasure")
    plan = erasing.plan(admin, request.pk)
    assert [mention.text for mention in plan.mentions] == ["His thought, about Ana."]
    assert plan.private_mentions == 2
    erasing.erase(admin, request.pk, mentions=[])
    assert "about Ana" in str(child.lesson.table.words)
    assert "about Ana" not in str(child.therapy.table.words)


def test_a_name_that_a_classmate_shares_is_left_unless_it_is_chosen(teacher, admin):
    lesson = Lesson(teacher, "Ana (Annie) Díaz\nAna Roe\nBen\nCy").open().start()
    lesson.move("gm", "scene", text="Ana waves.")
    lesson.move("Ben", "open", text="Is that Annie?")
    erase(admin, "Ana Díaz")
    assert [*map(lesson.table.typed_at, lesson.table.words)] == ["Ana waves.", "Is that [name]?"]


def test_in_the_middle_of_a_game_their_device_is_out_and_the_rest_play_on(teacher, admin):
    game = Suspects(teacher, NAMES).open().start().deal(["p1"])
    game.move("Ana", "frame", cast=["p2"], text="Her scene.", drive="Her drive.")
    assert "Her scene." in screen(game, game.players["Ben"])
    erase(admin, "Ana Díaz")
    assert "Her " not in screen(game, game.players["Ben"])
    assert screen(game, game.players["Ana"]) == '{"stage":"gone"}'
    game.move("Cy", "ask", of="p2", said="Of course.")
    scrubbing.scrub()
    assert scrubbing.is_pending()
    stages.end_session(teacher, game.id)
    scrubbing.scrub()
    assert not scrubbing.is_pending()


def test_a_continued_game_forgets_their_words_from_its_first_day(teacher, admin):
    first = Lesson(teacher, NAMES).open().start().play_scene()
    stages.end_session(teacher, first.id)
    second = first.continued().open()
    assert "Catch it!" in str(playing.look(teacher, second.ref).words)
    erase(admin, "Ana Díaz")
    assert "Catch it!" not in str(playing.look(teacher, second.ref).words)


def test_one_to_one_work_goes_whole_with_the_names_given_to_its_group_and_lead(therapist, admin):
    alone = Therapy(therapist, "Zebedee Quirk", lead="Zebedee").open()
    caseload.groups.update_group(therapist, alone.group.pk, name="One-to-one: Zebedee")
    stages.start_play(therapist, alone.id, ["romeo", "hamlet"])
    alone.move("gm", "scene", text="What happened at home.")
    notes.save_draft(therapist, alone.end()["Zebedee"].pk, shared="A hard week.")
    erase(admin, "Zebedee Quirk")
    for words in ("Zebedee", "happened at home", "hard week"):
        assert words not in everything_stored()
    assert report_for(therapist, alone.id).people == []
    assert not caseload.caseload(therapist)


def test_their_name_leaves_reasons_and_requests_that_were_never_settled(child, admin, therapist):
    requesting.open_request(admin, "emergency", name="Ana Díaz", reason="She was hurt.")
    heir = make_colleague(admin, "heir", "therapist")
    departures.transfer(
        admin, therapist.pk, to=heir.pk, kinds=["therapy"], reason="Ana Díaz asked."
    )
    erasing.erase(admin, child.request("erasure").pk)
    assert "Díaz" not in everything_stored()
    assert "was hurt" not in everything_stored()


def test_a_rename_does_not_slip_into_an_approved_revision_with_an_erasure(child, admin, reviewer):
    lesson = child.lesson
    deciding.decide(reviewer, submitting.submit(lesson.teacher, lesson.id).pk, approve=True)
    caseload.groups.update_group(lesson.teacher, lesson.group.pk, name="Renamed")
    erasing.erase(admin, child.request("erasure").pk)
    assert [each.status for each in submitting.revisions_of(lesson.teacher, lesson.id)] == [
        "waiting",
        "approved",
    ]
    export = exporting.request_reviewed(reviewer, format="csv", status="approved")
    exporting.make_export(export.pk)
    with zipfile.ZipFile(exporting.finished_export(reviewer, export.pk).file.path) as bundle:
        assert b"Approved" in bundle.read(*bundle.namelist())
