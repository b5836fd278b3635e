"""Fills in any route's placeholders from a real session."""

import re
from datetime import date

from django.utils.timezone import now

from debrief import answering, exporting, leading
from debrief.frameworks.authoring import copy_framework
from debrief.review import submitting
from people import groups, tokens
from records import follow_ups
from records.oversight import releasing, requesting
from sessions_app import calendar, pairing
from sessions_app.content import authoring
from tests.cast import Therapy


def therapy_records(therapist):
    therapy = Therapy(therapist).open().start()
    goal = therapy.goal("Ana")
    observation = therapy.mark(goal, "independent")
    note = therapy.end()["Ana"]
    return {
        "client_id": goal.client_id,
        "goal_id": goal.pk,
        "observation_id": observation.pk,
        "visit_id": note.visit_id,
        "meeting_id": note.visit.meeting.pk,
        "note_id": note.pk,
        "follow_up_id": follow_ups.flag(therapist, student=goal.client.student_id).pk,
    }


def oversight_records(therapist, admin):
    asked = {"name": "Ana Díaz", "requester": "A parent", "due_on": date(2030, 1, 1)}
    released, request = (requesting.open_request(admin, "copy", **asked) for _ in range(2))
    requesting.confirm(admin, released.pk, students=released.matches.values("student"))
    releasing.preview(admin, released.pk)
    releasing.release(admin, released.pk, recipient="A parent")
    requesting.confirm(admin, request.pk, students=request.matches.values("student"))
    return {
        "request_id": request.pk,
        "released_id": released.pk,
        "revision_id": submitting.submit(therapist, therapist.sessions.get(stage="ended").pk).pk,
        "staff_id": therapist.pk,
        "mail_id": therapist.mails.create(kind="reset", status="failed", expires_at=now()).pk,
        "kind": "copy",
        "provider": "google",
    }


def filler(lesson, admin=None):
    lesson.move("gm", "scene")
    caught = lesson.move("Ben", "open", text="this is fucking boring").last_move
    prompt = lesson.debrief().phases[1].prompts[0]
    leading.go_to_phase(lesson.teacher, lesson.id, 1)
    export = exporting.request_export(lesson.teacher, lesson.id, "csv")
    exporting.make_export(export.pk)
    ben = lesson.players["Ben"]
    one, other = (lesson.participant(name).student_id for name in ("Ana", "Cy"))
    values = {
        "session_id": lesson.id,
        "group_id": lesson.group.pk,
        "student_id": lesson.participant("Ben").student_id,
        "participant_id": ben.participant_id,
        "device_id": ben.device_id,
        "prompt_id": prompt.id,
        "answer_id": answering.save_answer(ben, lesson.id, prompt.id, ["Sleepy"]).pk,
        "concern_id": lesson.session.concerns.get().pk,
        "caught_line": caught,
        "export_id": export.pk,
        "prefix": tokens.issue_token(lesson.teacher)[0].token_key,
        "scenario_id": authoring.copy_scenario(lesson.teacher, "left-on-read").id,
        "rule_id": groups.keep_apart(lesson.teacher, lesson.group.pk, one=one, other=other).pk,
        "holiday_id": calendar.add_holiday(
            lesson.teacher, name="Break", first_day=date(2030, 1, 1)
        ).pk,
        "pairing_id": pairing.offer(lesson.teacher, lesson.id).pk,
        "framework_id": copy_framework(lesson.teacher, "gibbs").id,
        "line": max(lesson.table.words),
        "extension": "pdf",
        **therapy_records(lesson.teacher),
        **oversight_records(lesson.teacher, admin or lesson.teacher),
        "seat": "othello",
        "number": 1,
        "code": lesson.session.code,
        "key": "used",
    }

    def fill(route):
        if "/packet." in route:
            route = route.replace("request_id", "released_id")
        elif route.endswith("/words/"):
            route = route.replace(":line>", ":caught_line>")
        elif "service-log" in route:
            route = route.replace("<str:extension>", "csv")
        return re.sub(r"<\w+:(\w+)>", lambda found: str(values[found[1]]), route)

    fill.values = values
    return fill
