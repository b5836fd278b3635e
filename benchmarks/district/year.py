"""One teacher's year, through the real operations: 25 students and 50 sessions, all reviewed.

It prints the addresses that show it.
"""

import json
import random
import re
from datetime import timedelta
from functools import partial

import django
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

import aside  # noqa: F401 (it names the settings)

django.setup()

from aside.demo import lessons, office, therapy
from benchmarks.client import ACCOUNT
from benchmarks.routes import routes
from debrief.frameworks.authoring import copy_framework
from debrief.review import deciding, submitting
from people import accounts, groups
from people.models import Staff
from records import notes
from records.models import Goal
from records.oversight import requesting
from sessions_app import scheduling, stages
from sessions_app.content import authoring, library

WEEKS, THERAPY_WEEKS = 35, 15


def teach(teacher: Staff) -> None:
    names = "\n".join(f"Kid{chr(97 + number)}o Sample" for number in range(21))
    group = groups.create_group(teacher, name="Sample class", names=names)
    scenarios = [each.id for each in library.built_in().values() if each.edition == "school"][:-1]
    therapy.run_term(teacher, timezone.now() - timedelta(days=2), THERAPY_WEEKS)
    for week in range(WEEKS):
        plan = {"starts_at": timezone.now() - timedelta(weeks=WEEKS - week), "play_minutes": 13}
        scenario = scenarios[week % len(scenarios)]
        session = scheduling.schedule(teacher, group=group.pk, scenario=scenario, **plan)
        lessons.hold(teacher, session, absent=week % 3)


def review(teacher: Staff) -> Staff:
    admin, chance = office.open_office(teacher, ACCOUNT["password"]), random.Random(0)
    for session in teacher.sessions.filter(revisions=None):
        revision = submitting.submit(teacher, session.pk)
        if chance.random() < 0.9:
            deciding.decide(admin, revision.pk, approve=True)
    return admin


def addresses(teacher: Staff) -> dict[str, object]:
    session = teacher.sessions.filter(group__kind="class")[1]
    student, note = session.group.students.all()[0], notes.notes_of(teacher).reverse()[0]
    ask = partial(requesting.open_request, requester="Sample Parent", due_on=timezone.localdate())
    request = ask(teacher, "copy", name=note.visit.client.student.name)
    plan = {"scenario": "left-on-read", "starts_at": timezone.now()}
    lobby = scheduling.schedule(teacher, group=session.group_id, **plan)
    values = {
        "session_id": session.pk,
        "group_id": session.group_id,
        "student_id": student.pk,
        "client_id": note.visit.client_id,
        "goal_id": Goal.objects.earliest("created_at").pk,
        "note_id": note.pk,
        "visit_id": note.visit_id,
        "meeting_id": note.visit.meeting.pk,
        "follow_up_id": teacher.follow_ups.get().pk,
        "scenario_id": authoring.copy_scenario(teacher, "left-on-read").id,
        "framework_id": copy_framework(teacher, "gibbs").id,
        "revision_id": session.revisions.get().pk,
        "request_id": request.pk,
        "staff_id": teacher.pk,
        "code": stages.open_session(teacher, lobby.pk).code,
        "number": 1,
        "kind": "copy",
        "extension": "pdf",
    }
    templates = (re.sub(r"<\w+:(\w+)>", r"{\1}", route) for route, _view in routes())
    known = [each for each in templates if set(re.findall(r"{(\w+)}", each)) <= values.keys()]
    return {"routes": known, "values": values}


call_command("migrate", verbosity=0)
connection.cursor().execute("PRAGMA synchronous=OFF")
about = {"name": "Sample Teacher", "organisation": "Sample District", "time_zone": "UTC"}
first = accounts.create_first_account(accounts.setup_key() or "", **about, **ACCOUNT)
teach(first)
review(first)
print(json.dumps(addresses(first), default=str))
