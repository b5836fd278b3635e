import re

from debrief import exporting
from people.models import AuditEntry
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
