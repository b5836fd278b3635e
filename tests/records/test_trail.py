import re
from datetime import UTC, datetime

import time_machine

from debrief import exporting
from people import groups, staffing
from people.models import AuditEntry, Group, Staff
from records import files
from records.oversight import erasing
from records.oversight.trail import Search
from tests.cast import PASSWORD, Lesson, Therapy
from tests.files import csv_rows
from tests.records.conftest import NAMES


def found(admin, **filters):
    search = Search(admin, **filters)
    return search.lines(search.entries)


def actions(admin, **filters):
    return {line.action for line in found(admin, **filters)}


def test_sign_ins_reads_changes_and_exports_are_there_as_ids_alone(
    child, admin, teacher, browser_of
):
    client = browser_of()
    for password in ("a wrong guess", PASSWORD):
        client.post("/sign-in/", {"email": teacher.email, "password": password})
    for page in (
        f"/groups/{child.lesson.group.pk}/",
        *[f"/sessions/{child.lesson.id}/report/"] * 3,
    ):
        client.get(page)
    exporting.make_export(exporting.request_export(teacher, child.lesson.id, "csv").pk)
    assert {"sign_in", "sign_in.failed"} <= actions(admin, staff=teacher.pk)
    about_ana = [line.action for line in found(admin, student="ana")]
    assert {"group.change", "group.read", "session.run", "session.export", "follow_up.change"} <= {
        *about_ana
    }
    assert about_ana.count("session.read") == 1
    rows = csv_rows(b"".join(Search(admin).export()[1]))
    assert len(rows) == AuditEntry.objects.count()
    assert all(
        re.fullmatch(r"[0-9a-f -]*", row["subject"] + row["students"] + row["staff"])
        for row in rows
    )


def test_a_search_is_the_same_whether_or_not_the_student_is_in_therapy(
    teacher, therapist, admin, browser_of
):
    Lesson(teacher, NAMES)

    def page(name):
        return re.sub(r'"\w{64}"', "", browser_of(admin).get("/audit/", {"student": name}).text)

    before = page("Ana Díaz"), page("Zed Only")
    note = Therapy(therapist, f"{NAMES}\nZed Only").open().start().end()["Ana"]
    files.note_file(therapist, note.pk, "txt")
    assert (page("Ana Díaz"), page("Zed Only")) == before
    assert not found(admin, student=str(note.visit.client.student_id))
    lines = found(admin, staff=therapist.pk)
    assert "client.export" in {line.action for line in lines}
    assert not any(line.subject or line.students for line in lines)


def test_a_request_unseals_its_own_student_and_no_other(child, admin):
    request = child.request()
    lines = found(admin, request=request.pk)
    assert {"note.sign", "client.change", "request.open"} <= {line.action for line in lines}
    sealed = {student for line in lines if line.sealed for student in line.students}
    assert sealed == {student.pk for student in request.students}


def test_it_outlasts_an_erasure_and_stays_in_its_organisation(child, admin, stranger):
    ana = child.lesson.participant("Ana").student_id
    erasing.erase(admin, child.request("erasure").pk)
    assert "session.run" in actions(admin, student=str(ana))
    assert not found(admin, student="Ana")
    assert not found(stranger, student=str(ana))


def test_the_csv_keeps_its_columns_and_says_the_same_in_words_and_local_time(teacher, admin):
    Staff.objects.filter(pk=teacher.pk).update(name="=Sample")
    with time_machine.travel(datetime(2027, 7, 1, 2, 30, tzinfo=UTC), tick=False):
        Lesson(teacher).open()
        name, chunks = Search(admin).export()
    row = next(row for row in csv_rows(b"".join(chunks)) if row["action"] == "session.run")
    assert list(row)[:7] == ["id", "at", "staff", "action", "subject", "students", "sealed"]
    assert (row["at"], row["staff"]) == ("2027-07-01T02:30:00+00:00", str(teacher.pk))
    assert list(row.items())[7:] == [
        ("local_time", "2027-06-30 21:30:00"),
        ("time_zone", "America/Chicago"),
        ("who", "'=Sample"),
        ("what", "Ran a session"),
        ("about", "Sample group, session of 30 Jun 2027, 21:30"),
    ]
    assert name == "audit-trail-2027-06-30.csv"


def test_words_give_away_nothing_that_is_sealed(child, admin, therapist, browser_of):
    Group.objects.filter(pk=child.therapy.group.pk).update(name="Ben’s pair")
    export = exporting.request_export(therapist, child.therapy.id, "csv")
    exporting.make_export(export.pk)
    exporting.finished_export(therapist, export.pk)
    assert {line.about for line in found(admin, staff=therapist.pk)} == {"Sealed", "A report file"}
    request = child.request()
    opened = {line.about for line in found(admin, request=request.pk)}
    assert {"A therapy group", "A therapy note", "A records request"} <= opened
    for query in ({}, {"request": request.pk}):
        assert "Ben’s" not in browser_of(admin).get("/audit/", query).text


def test_the_page_names_what_is_there_and_says_what_has_gone(teacher, admin, browser_of):
    groups.create_group(teacher, name="8B English", names="Ana")
    groups.create_group(teacher, name="Made by mistake", names="Ben").delete()
    invited = staffing.invite(admin, name="New", email="new@example.org", roles=["teacher"])
    staffing.withdraw_invitation(admin, invited.staff.pk)
    page = browser_of(admin).get("/audit/").text
    for words in (
        "8B English",
        "A group, since deleted",
        "Withdrew an invitation",
        "was withdrawn",
    ):
        assert words in page


def test_every_subject_in_a_busy_trail_has_words(child, admin):
    request = child.request()
    lines = found(admin) + found(admin, request=request.pk)
    assert {line.action for line in lines if line.subject and not line.about} == set()
