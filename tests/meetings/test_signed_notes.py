from contextlib import closing
from threading import Thread
from unittest import mock

import pytest
from django.db import connection

from debrief import concerns, leading
from debrief.answering import save_answer
from people import groups
from records import documents, notes
from records import signed as signed_notes
from records.oversight import departures, retention
from tests.cast import Therapy, erase


def test_a_signed_note_reads_the_same_whatever_changes_around_it(
    group, teacher, admin, therapist, later, sign
):
    def as_read(reader):
        found = notes.get_note(reader, note.pk)
        return documents.note_text(found), documents.note_document(found)

    sign(note := group.open().start().end()["Ana"])
    notes.add_addendum(teacher, note.pk, text="She also spoke at lunch.")
    before, school = as_read(teacher), teacher.organisation
    teacher.name, school.name, school.time_zone = "Sample Renamed", "Another name", "Asia/Tokyo"
    teacher.save()
    school.save()
    names = {"name": "Anna Sample", "preferred_name": "Anna"}
    groups.rename_student(teacher, group.group.pk, note.visit.client.student_id, **names)
    assert as_read(teacher) == before
    departures.transfer(admin, teacher.pk, to=therapist.pk, kinds=["therapy"], reason="Leaving")
    assert as_read(therapist) == before


@pytest.mark.parametrize("expiring", ["words", "sessions"])
def test_hiding_an_answer_reaches_a_signed_note(group, teacher, later, sign, text, expiring):
    phases = group.open().start().debrief().phases
    phase = next(each for each in phases if any(q.kind == "try" for q in each.prompts))
    leading.go_to_phase(teacher, group.id, phase.position)
    prompt = next(each.id for each in phase.prompts if each.kind == "try")
    answer = save_answer(group.players["Ana"], group.id, prompt, ["Count to ten"])
    signed = sign(note := group.end()["Ana"])
    assert "Count to ten" in signed
    concerns.hide_answer(teacher, group.id, answer.pk)
    assert text(note) == signed.replace(
        "Chose to try: “Count to ten”", "(An answer has been withheld.)"
    )
    concerns.show_answer(teacher, group.id, answer.pk)
    assert text(note) == signed
    concerns.hide_answer(teacher, group.id, answer.pk)
    later(days=70)
    retention.set_policy(teacher, {expiring: 1})
    retention.apply_policies()
    assert not type(answer).objects.exists()
    assert ("Count to ten" in text(note), "Settled." in text(note)) == (False, True)


def test_erasing_takes_a_whole_name_out_of_a_signed_note(teacher, admin, later, text):
    group = Therapy(teacher)
    note = group.open().start().end()["Ana"]
    notes.save_draft(teacher, note.pk, assessment="Will not sit by Will Turner.")
    notes.sign(teacher, note.pk)
    groups.add_students(teacher, group.group.pk, names="Will Turner")
    erase(admin, "Will Turner")
    assert "Will not sit by [name]." in text(note)


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has only one lock")
def test_a_mark_that_arrives_during_signing_becomes_an_addendum(group, sign, text):
    def mark():
        with closing(connection):
            group.mark(goal, "independent")

    def slowly(*args):
        seal(*args)
        late.start()
        late.join(0.5)

    goal, seal, late = group.goal("Ana"), signed_notes.seal, Thread(target=mark)
    note = group.open().start().end()["Ana"]
    with mock.patch.object(signed_notes, "seal", slowly):
        sign(note)
    late.join()
    assert "independent in 1 of 1" in text(note).partition("ADDENDUM")[2]
