from datetime import date

import pytest
from django.core.exceptions import PermissionDenied

from debrief.reports.formats import RENDERERS
from people import groups
from people.models import Student
from people.refusals import Invalid, Refused
from records import notes
from records.oversight import releasing, requesting
from sessions_app import attendance, moderating, seating, stages
from tests.cast import Class, Lesson, make_colleague
from tests.files import text_of
from tests.records.conftest import NAMES

ASKED = {"requester": "A parent", "due_on": date(2030, 1, 1)}


def read(admin, request, format="docx"):
    return text_of(format, RENDERERS[format](releasing.preview(admin, request.pk).document))


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_a_packet_has_all_of_one_childs_records_and_nobody_elses(child, admin, format):
    text = read(admin, child.request(), format)
    for hers in ("needs", "goal", "assessment", "addendum", "scribed thought"):
        assert f"Her {hers}." in text
    assert text.count("Her thought, about [name] and Bonzo.") == 2
    assert text.count("Fiction, in role") > 2
    for others in (
        "His ",
        "Ben",
        "Okafor",
        "Her unnamed",
        "The table’s answer",
        "Her flag",
        "tray tips",
    ):
        assert others not in text
    withheld = text.partition("What was withheld")[2]
    for what in ("unnamed", "Follow-ups", "Seating rules", "group’s answers"):
        assert what in withheld


def test_hidden_lines_and_draft_notes_are_listed_and_not_shown(child, admin, therapist):
    for each in (child.lesson, child.therapy):
        line = next(n for n, said in each.table.words.items() if "Bonzo" in str(said))
        moderating.hide_line(each.teacher, each.ref, line)
    draft = child.therapy.again().open().start().end()["Ana"]
    notes.save_draft(therapist, draft.pk, assessment="Half a thought.")
    text = read(admin, child.request())
    assert "Bonzo" not in text
    assert "Half a thought" not in text
    assert "hidden or skipped at the time. 2" in text
    assert "has not signed them. 1" in text


def test_on_a_shared_device_words_go_to_the_seat_and_a_teams_to_nobody(teacher, admin):
    lesson = Class(teacher, size=10, mode="table").open()
    scribe = lesson.session.participants.get(table__number=1, seats__role="gm")
    player = lesson.players[scribe.name] = lesson.join(scribe.name)
    stages.start_play(teacher, lesson.id)
    table, team = lesson.table, Class(teacher, size=12, mode="screen").open()
    stages.start_play(teacher, team.id)
    for each, who in ((lesson, scribe.name), (team, "teacher")):
        each.move(who, "scene", by="gm")
        each.move(who, "open", by=each.table.seats[0], text="Said aloud by one of them.")

    def packet_of(group, name):
        request = requesting.open_request(admin, "copy", name=name, **ASKED)
        requesting.confirm(admin, request.pk, students=[group.participant(name).student_id])
        return read(admin, request)

    assert player
    assert "Said aloud by one" in packet_of(lesson, table.players(table.seats[0])[0])
    assert "Said aloud by one" not in packet_of(lesson, scribe.name)
    shared = packet_of(team, team.table.players(team.table.seats[0])[0])
    assert "Said aloud by one" not in shared
    assert "Another student may have said them" in shared


def test_release_needs_a_preview_of_exactly_what_goes_out(child, admin, teacher):
    request, out = child.request(), {"recipient": "Her parent"}
    with pytest.raises(Refused, match="previewed"):
        releasing.release(admin, request.pk, **out)
    parts = releasing.preview(admin, request.pk).parts
    with pytest.raises(Refused, match="previewed"):
        releasing.release(teacher, request.pk, **out)
    with pytest.raises(Invalid, match="Bonso"):
        releasing.redact(admin, request.pk, redactions=["Bonso"], left_out=[])
    releasing.redact(admin, request.pk, redactions=["and  BONZO"], left_out=[parts[-1].key])
    with pytest.raises(Refused, match="previewed"):
        releasing.release(admin, request.pk, **out)
    previewed = read(admin, request)
    releasing.release(admin, request.pk, **out)
    notes.add_addendum(child.therapy.teacher, child.notes["Ana"].pk, text="Too late.")
    sent = text_of("docx", releasing.packet_file(admin, request.pk, "docx").content)
    assert sent == previewed
    assert "Her thought, about [name] [removed]." in sent
    assert "Her assessment" not in sent
    assert parts[-1].title in sent.partition("What was withheld")[2]
    assert releasing.disclosures(admin).get().recipient == "Her parent"
    with pytest.raises(Refused, match="closed"):
        releasing.preview(admin, request.pk)


def test_a_released_packet_is_kept_for_thirty_days(child, admin, wait):
    request = child.request()
    releasing.preview(admin, request.pk)
    releasing.release(admin, request.pk, recipient="Her parent")
    wait(31 * 24 * 3600)
    releasing.discard_old_packets()
    with pytest.raises(Refused, match="no longer kept"):
        releasing.packet_file(admin, request.pk, "pdf")


def test_namesakes_are_never_merged_unasked_and_a_guess_shows_no_client(child, admin, stranger):
    Lesson(stranger, "Ana Díaz")
    request = requesting.open_request(admin, "copy", name="Díaz, Ana", **ASKED)
    assert [each.included for each in requesting.candidates(admin, request.pk)] == [None, None]
    with pytest.raises(Refused, match="confirm"):
        releasing.preview(admin, request.pk)
    guess = requesting.open_request(admin, "copy", name="Ben", **ASKED)
    assert [each.where for each in requesting.candidates(admin, guess.pk)] == [
        ["Sample group (Sample teacher)"]
    ]
    assert requesting.look_further(admin, guess.pk, name="Ben Okafor") == 1


def test_emergency_access_is_reasoned_shown_to_the_therapist_and_short(
    child, admin, therapist, browser_of, wait
):
    with pytest.raises(Invalid):
        requesting.open_request(admin, "emergency", name="Ana Díaz")
    access = child.request("emergency")
    assert "Her assessment." in read(admin, access)
    today = browser_of(therapist).get("/").text
    assert all(words in today for words in ("Sample admin", "emergency", "Ana Díaz", "Her reason."))
    assert "Her reason." not in browser_of(child.lesson.teacher).get("/").text
    with pytest.raises(Refused):
        releasing.release(admin, access.pk, recipient="Anyone")
    with pytest.raises(PermissionDenied):
        releasing.preview(make_colleague(admin, "deputy", "admin"), access.pk)
    wait(3601)
    with pytest.raises(Refused, match="closed"):
        releasing.preview(admin, access.pk)


def test_a_hold_keeps_a_student_whom_a_teacher_removes(teacher, admin):
    group = groups.create_group(teacher, name="Sample", names="Ana Díaz\nBen Okafor")
    held, lifted = (
        requesting.open_request(admin, "copy", name=s.name, **ASKED) for s in group.students.all()
    )
    requesting.close(admin, held.pk, keep_hold=True)
    requesting.close(admin, lifted.pk)
    groups.delete_group(teacher, group.pk)
    assert [student.name for student in Student.objects.all()] == ["Ana Díaz"]


def test_a_line_stays_with_whoever_had_the_part_at_the_time(teacher, admin, wait):
    lesson = Lesson(teacher, NAMES, relaxed=True).open().start()
    lesson.move("gm", "scene")
    lesson.move("romeo", "open", text="Her line.")
    lesson.move("othello", "build", text="His line.")
    wait(1)
    for name, role in (("Ana", "othello"), ("Ben", "romeo")):
        seating.seat(teacher, lesson.ref, lesson.participant(name).pk, [role])
    wait(1)
    lesson.move("othello", "build", text="Her later line.")
    wait(1)
    attendance.mark(teacher, lesson.id, lesson.participant("Ana").pk, "absent")
    text = read(admin, requesting.open_request(admin, "copy", name="Ana Díaz", **ASKED))
    assert ("Her line." in text, "Her later line." in text, "His line." in text) == (
        True,
        True,
        False,
    )


def test_redactions_may_overlap_and_a_goal_that_is_left_out_is_not_named(child, admin):
    request = child.request()
    goal = next(p for p in releasing.preview(admin, request.pk).parts if p.key.startswith("goal"))
    phrases = ["Her thought", "her thought, about"]
    releasing.redact(admin, request.pk, redactions=phrases, left_out=[goal.key])
    assert "Goal 1 The person" in read(admin, request)
