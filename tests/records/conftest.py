from datetime import date

import pytest

from debrief import leading
from debrief.answering import save_answer
from people import groups
from records import caseload, follow_ups, notes
from records.oversight import requesting
from sessions_app import stages
from tests.cast import Lesson, Therapy

NAMES = "Ana Díaz\nBen Okafor\nCy Lee\nDee Novak"


class Child:
    """Ana Díaz, in one person's class and another's therapy group, with every kind of record."""

    def __init__(self, teacher, therapist, admin):
        self.admin = admin
        self.lesson, self.therapy = Lesson(teacher, NAMES), Therapy(therapist)
        ana, cy = (self.lesson.group.students.get(preferred_name=name) for name in ("Ana", "Cy"))
        groups.keep_apart(teacher, self.lesson.group.pk, one=ana.pk, other=cy.pk)
        follow_ups.flag(teacher, student=ana.pk, text="Her flag.")
        client = self.therapy.client("Ana")
        caseload.update_client(therapist, client.pk, consent="given", access_needs="Her needs.")
        self.goal = self.therapy.goal("Ana", wording="Her goal.")
        for each in (self.lesson, self.therapy):
            self._hold(each)
        self.notes = self.therapy.end()
        notes.save_draft(therapist, self.notes["Ana"].pk, assessment="Her assessment.")
        notes.sign(therapist, self.notes["Ana"].pk)
        notes.add_addendum(therapist, self.notes["Ana"].pk, text="Her addendum.")
        notes.save_draft(therapist, self.notes["Ben"].pk, assessment="His assessment, about Ana.")

    def _hold(self, lesson):
        lesson.open().start()
        lesson.move("gm", "scene", text="The tray tips.")
        lesson.move("Ana", "open", text="Her thought, about Ben and Bonzo.")
        lesson.move("Ben", "build", text="His thought, about Ana.")
        lesson.move("romeo", "build", text="Her scribed thought.")
        if lesson is self.therapy:
            lesson.mark(self.goal, "independent")
        for phase in lesson.debrief().phases:
            leading.go_to_phase(lesson.teacher, lesson.id, phase.position)
        written = lesson.session.debrief.prompts.filter(kind__in=["text", "try"])
        named, unnamed = written.filter(unnamed=False).last(), written.filter(unnamed=False).first()
        written.filter(pk=unnamed.pk).update(unnamed=True)
        for name, whose in (("Ana", "Her"), ("Ben", "His")):
            save_answer(lesson.players[name], lesson.id, named.pk, [f"{whose} answer."])
            save_answer(lesson.players[name], lesson.id, unnamed.pk, [f"{whose} unnamed answer."])
        save_answer(
            lesson.players["Ana"], lesson.id, named.pk, ["The table’s answer."], for_table=True
        )
        stages.end_session(lesson.teacher, lesson.id)

    def request(self, kind="copy", name="ana diaz"):
        asked = {"requester": "Her parent", "due_on": date(2030, 1, 1), "reason": "Her reason."}
        request = requesting.open_request(self.admin, kind, name=name, **asked)
        found = [each.student.pk for each in requesting.candidates(self.admin, request.pk)]
        return requesting.confirm(self.admin, request.pk, students=found)


@pytest.fixture
def child(teacher, therapist, admin):
    return Child(teacher, therapist, admin)
