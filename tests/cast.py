"""Sample people, and a session that a test can steer in a line or two."""

import copy
import random
from datetime import date
from unittest import mock

from django.utils import timezone

from debrief.reading import read_debrief
from people import groups
from people.models import Organisation, Role, Staff
from records import caseload, goals, name_checks, notes, observing
from records.oversight import erasing, requesting
from sessions_app import joining, playing, scheduling, seating, stages, tabling
from sessions_app.log import drafting, store
from sessions_app.log.controls import Pace, SeatsChanged
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Entry, Seat, Session
from web.live.frames import Viewer, encode
from web.live.layouts import compose
from web.live.picture import for_a_page

PASSWORD = "a sample password"
NAMES = "Ana Sample\nBen Sample\nCy Sample\nDee Sample"
VOICES = {"Ana": "romeo", "Ben": "othello", "Cy": "hamlet"}


def make_staff(name):
    school = Organisation.objects.create(name=f"{name}'s school", time_zone="America/Chicago")
    return _staff(school, name, Role.values)


def make_colleague(of, name, *roles):
    return _staff(of.organisation, name, list(roles))


def _staff(school, name, roles):
    staff = Staff(
        organisation=school, name=f"Sample {name}", email=f"{name}@example.org", roles=roles
    )
    staff.set_password(PASSWORD)
    staff.save()
    return staff


class Lesson:
    roles = VOICES
    scenario = "a-seat-at-lunch"

    def __init__(self, teacher, names=NAMES, kind="class", **plan):
        self.teacher = teacher
        self.group = groups.create_group(teacher, name="Sample group", names=names, kind=kind)
        self.plan = {
            "group": self.group.pk,
            "scenario": self.scenario,
            "starts_at": timezone.now(),
            "play_minutes": 30,
            "debrief_minutes": 30,
            "real_dice": True,
        } | plan
        self._schedule()

    def _schedule(self, **more):
        self.id = scheduling.schedule(self.teacher, **self.plan | more).pk
        self.ref = TableRef(self.id, 1)
        self.players = {}
        self.keys = {}

    def again(self, **plan):
        later = copy.copy(self)
        later._schedule(**plan)
        return later

    def continued(self):
        return self.again(continues=self.id)

    @property
    def session(self):
        return Session.objects.get(pk=self.id)

    @property
    def table(self):
        return playing.look(self.teacher, self.ref)

    @property
    def lines(self):
        return Entry.objects.filter(table__session=self.id).count()

    def participant(self, name):
        return self.session.participants.get(name=name)

    def open(self):
        stages.open_session(self.teacher, self.id)
        return self

    def at_one_table(self):
        tabling.regroup(self.teacher, self.id, tables=1)
        Seat.objects.filter(table__session=self.id).delete()
        store.append_to_all(self.session, self.teacher, SeatsChanged())
        return self

    def join(self, name, role=None):
        person = self.participant(name)
        _device, key = joining.claim(person.code or self.session.code, person.pk, "127.0.0.1")
        player = self.players[name] = joining.identify(key)
        self.keys[name] = key
        if role:
            seating.seat(player, self.ref, person.pk, [role])
        return player

    def start(self):
        for name, role in self.roles.items():
            self.join(name, role)
        stages.start_play(self.teacher, self.id)
        return self

    def pace(self, **pace):
        playing.set_pace(self.teacher, self.ref, Pace(**pace))

    def move(self, who, move, request_id=None, **fields):
        """`who` is a student's name, or a seat for the teacher to move for."""
        actor = self.players.get(who, self.teacher)
        data = {"by": self.roles.get(who, who), "move": move, **fields}
        return playing.make_move(actor, self.ref, data, request_id)

    def begin_scene(self):
        self.move("gm", "scene", text="The tray tips.")
        self.move("Ana", "open", text="Catch it!")
        return self.move("Ben", "build", text="Someone pushed me.")

    def play_scene(self):
        self.begin_scene()
        self.move("Cy", "object", thought=2, dice=[9])
        self.move("gm", "settle")
        self.move("Cy", "build", text="Pretend it is not mine.")
        self.move("Ana", "object", thought=3, dice=[3])
        self.move("gm", "settle")
        self.move("gm", "consequences", text="A cook hands over a cloth.")
        return self

    def debrief(self, actor=None):
        stages.stop_play(self.teacher, self.id)
        return read_debrief(actor or self.teacher, self.id)


class Suspects(Lesson):
    """The Thought Police: Ana, Ben and Cy play Nan, Carol and Dev."""

    roles = {"Ana": "p1", "Ben": "p2", "Cy": "p3"}
    scenario = "the-family"

    def deal(self, telepaths):
        stacked = mock.Mock(random.Random)
        stacked.sample.side_effect = [[len(telepaths)], telepaths]
        with mock.patch.object(drafting, "GENERATOR", stacked):
            self.move("host", "deal")
        return self

    def play_round(self):
        """Up to the verdict, with Dev accused."""
        self.move("Ana", "frame", cast=["p2"], text="In the hall.", drive="A loan.")
        self.move("Cy", "ask", of="p2", said="Of course.")
        self.move("Ben", "answer", text="Never.")
        self.move("Ben", "block", coins=["tails"])
        self.move("Ben", "choose", outcome="met")
        self.move("Ben", "price", text="The good chair.")
        for name in ("Ben", "Cy"):
            self.move(name, "pass")
        for name in ("Ana", "Ben"):
            self.move(name, "accuse", target="p3")
        return self


class Class(Lesson):
    """A whole class, which Aside shares among tables and gives parts."""

    def __init__(self, teacher, size=31, **plan):
        super().__init__(teacher, "\n".join(f"Student{n}" for n in range(size)), **plan)

    def start(self):
        for person in self.session.participants.here():
            self.join(person.name)
        stages.start_play(self.teacher, self.id)
        return self

    def tables(self):
        tables = (playing.look(self.teacher, ref) for ref in store.tables_of(self.session))
        return [table for table in tables if table.holders]

    def holder(self, table, role):
        return self.players[table.players(role)[0]]

    def say(self, table, role, move, **fields):
        data = {"by": role, "move": move, **fields}
        return playing.make_move(self.holder(table, role), table.ref, data)


def screen(lesson, actor, *looking_at):
    """Everything that a screen is sent when it connects."""
    with for_a_page(lesson.id, whole=True) as picture:
        return encode(compose(picture, Viewer(actor, *looking_at), timezone.now()))


class Therapy(Lesson):
    def __init__(self, therapist, names="Ana Díaz\nBen Okafor\nCy Lee\nDee Novak", **plan):
        super().__init__(therapist, names, "therapy", **plan)

    def client(self, name):
        return caseload.caseload(self.teacher).get(
            student__groups=self.group, student__preferred_name=name
        )

    def goal(self, name, example=0, **terms):
        return goals.add_goal(
            self.teacher, self.client(name).pk, **goals.examples()[example] | terms
        )

    def mark(self, goal, *marks):
        return [observing.observe(self.teacher, self.id, goal.pk, mark) for mark in marks][-1]

    def end(self):
        """Each client's note."""
        stages.end_session(self.teacher, self.id)
        waiting = notes.notes_of(self.teacher).filter(visit__attendance__meeting__session=self.id)
        return {note.visit.client.student.preferred_name: note for note in waiting}


def erase(admin, name):
    asked = {"name": name, "requester": "A parent", "due_on": date(2030, 1, 1)}
    request = requesting.open_request(admin, "erasure", **asked)
    requesting.confirm(admin, request.pk, students=request.matches.values("student"))
    erasing.erase(admin, request.pk)


def names_asked(staff, **about):
    checks = name_checks.checks_for(staff, name_checks.About(**about))
    return [question for check in checks for question in check.questions]


def answer_names(staff, is_name, **about):
    answers = {question.key: is_name(question) for question in names_asked(staff, **about)}
    name_checks.decide(staff, name_checks.About(**about), answers)
