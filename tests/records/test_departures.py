from datetime import date

import pytest
from django.http import Http404

from debrief.reports.session import report_for
from people.refusals import Invalid
from records import caseload, documents, follow_ups, notes
from records.oversight import departures
from sessions_app import pairing, playing
from tests.cast import Lesson, Therapy, make_colleague, screen


def test_a_caseload_moves_whole_and_its_history_keeps_its_author(
    child, admin, therapist, browser_of
):
    heir, note = make_colleague(admin, "heir", "therapist"), child.notes["Ana"]
    follow_ups.flag(therapist, student=child.goal.client.student_id, text="Ring home.")
    signed, report = (
        documents.note_text(notes.get_note(therapist, note.pk)),
        report_for(therapist, child.therapy.id),
    )
    departures.transfer(admin, therapist.pk, to=heir.pk, kinds=["therapy"], reason="Leaving.")
    assert documents.note_text(notes.get_note(heir, note.pk)) == signed
    assert report_for(heir, child.therapy.id) == report
    assert (caseload.caseload(heir).count(), caseload.caseload(therapist).count()) == (4, 0)
    assert follow_ups.still_open(heir).get().text == "Ring home."
    log = documents.service_log(heir, None, date(2000, 1, 1), date(2099, 1, 1)).data
    assert {row["provider"] for row in log} == {"Sample therapist"}
    assert playing.look(heir, child.therapy.ref)
    for read in (
        lambda: notes.get_note(therapist, note.pk),
        lambda: playing.look(therapist, child.therapy.ref),
    ):
        with pytest.raises(Http404):
            read()
    assert all("Leaving." in browser_of(each).get("/").text for each in (heir, therapist))


def test_classes_can_move_in_the_middle_of_a_game_and_leave_the_caseload(teacher, admin, lesson):
    heir, therapy = make_colleague(admin, "heir", "teacher"), Therapy(teacher)
    follow_ups.flag(teacher, student=therapy.client("Ana").student_id)
    departures.transfer(admin, teacher.pk, to=heir.pk, kinds=["class"], reason="Ill today.")
    scene = {"by": "gm", "move": "scene"}
    with pytest.raises(Http404):
        playing.make_move(teacher, lesson.ref, scene)
    assert playing.make_move(heir, lesson.ref, scene).last_move
    assert (list(heir.groups.all()), list(teacher.groups.all())) == (
        [lesson.group],
        [therapy.group],
    )
    assert not follow_ups.still_open(heir)


def test_an_admin_cannot_hand_a_caseload_to_themselves_or_outside(
    teacher, therapist, reviewer, stranger
):
    Therapy(therapist)
    for taker in (teacher, reviewer, stranger, therapist):
        with pytest.raises(Invalid):
            departures.transfer(
                teacher, therapist.pk, to=taker.pk, kinds=["therapy"], reason="Why not."
            )


def test_a_transfer_says_what_moved_and_an_empty_one_tells_nobody(
    teacher, admin, lesson, browser_of
):
    heir = make_colleague(admin, "heir", "teacher", "therapist")
    asked = {"to": heir.pk, "kinds": ["class", "therapy"], "reason": "Leaving."}
    first, second = (
        browser_of(admin).post(f"/people/{teacher.pk}/transfer/", asked, follow=True).text
        for _twice in range(2)
    )
    assert "Their classes are now with Sample heir." in first
    assert "They had no caseload to transfer." in first
    assert "has none to transfer" in second
    assert heir.notices.count() == admin.organisation.audit.filter(staff=admin).count() == 1


def test_deactivation_unpairs_their_devices_and_the_students_play_on(teacher, admin):
    lesson = Lesson(teacher).open().start()
    key = pairing.pair(pairing.offer(teacher, lesson.id).code, "test")
    lesson.move("gm", "scene")
    departures.set_active(admin, teacher.pk, False)
    assert pairing.identify(key) is None
    lesson.move("Ana", "open", text="Still here.")
    assert "Still here." in screen(lesson, lesson.players["Ben"])
