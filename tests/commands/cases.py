"""Each command at a moment when it is allowed, with the API call that stands for it."""

from typing import NamedTuple

from commands import messages as m
from debrief import answering, concerns, leading, projecting
from debrief.planning import debrief_of
from debrief.reading import read_debrief
from sessions_app import clock, joining, moderating, pairing, safety, tabling
from tests.cast import Therapy
from tests.safeguarding.words import INSULT


class Case(NamedTuple):
    command: m.Command
    call: str | None  # a method and a path, under the session's
    body: dict | None = None
    by: str | None = None  # a student, or else the facilitator


class Moments:
    """Each method takes the session to a moment, or makes something there."""

    def __init__(self, teacher):
        self.teacher = teacher
        self.lesson = Therapy(teacher, names="Ana A\nBen B\nCy C\nDee D\nEve E\nFin F").open()
        self.id, self.ref = self.lesson.id, self.lesson.ref
        self.dee = self.lesson.participant("Dee").pk

    def lobby(self):
        return self

    def two_tables(self):
        tabling.regroup(self.teacher, self.id, tables=2)
        self.other_table = 3 - self.lesson.participant("Dee").table.number
        return self

    def play(self):
        self.line = self.lesson.start().begin_scene().last_move
        return self

    def paused(self):
        clock.pause(self.play().teacher, self.id)
        return self

    def held(self):
        safety.pause_table(self.play().lesson.players["Ana"], self.ref)
        return self

    def line_hidden(self):
        moderating.hide_line(self.play().teacher, self.ref, self.line)
        return self

    def line_caught(self):
        self.line = self.play().lesson.move("Ana", "build", text=INSULT).number
        return self

    def with_goal(self):
        self.goal = self.play().lesson.goal("Ana")
        return self

    def marked(self):
        self.mark = self.with_goal().lesson.mark(self.goal, "independent").pk
        return self

    def someone_waiting(self):
        ana = self.play().lesson.participant("Ana")
        self.device = joining.claim(ana.code, ana.pk, "127.0.0.1")[0].pk
        return self

    def offered(self):
        self.pairing = pairing.offer(self.teacher, self.id).pk
        return self

    def debrief(self):
        for position in range(len(self.lesson.start().play_scene().debrief().phases)):
            leading.go_to_phase(self.teacher, self.id, position)
        leading.go_to_phase(self.teacher, self.id, 1)
        self.prompt = read_debrief(self.teacher, self.id).phases[1].prompts[0].id
        prompts = debrief_of(self.lesson.session).prompts
        self.scale = prompts.filter(kind__in=["rating", "comfort"]).first().pk
        self.unnamed = prompts.filter(unnamed=True).first().pk
        return self

    def answered(self):
        ana = self.debrief().lesson.players["Ana"]
        self.answer = answering.save_answer(ana, self.id, self.prompt, ["Tense"]).pk
        return self

    def answer_hidden(self):
        concerns.hide_answer(self.answered().teacher, self.id, self.answer)
        return self

    def projected(self):
        projecting.project(self.debrief().teacher, self.id, self.prompt, table=1)
        return self


T = "tables/1"
BUILD = {"by": "hamlet", "move": "build", "text": "Or not."}
PACE = {"opening_seconds": 5, "contest_seconds": 6, "real_dice": False}
WORDS = {"text": "Cy is a stupid idiot"}

# By the command's name, and a word more where it has several uses.
# fmt: off
CASES = {
    "move": ("play", lambda x: Case(m.Move(BUILD), f"POST {T}/moves/", BUILD, "Cy")),
    "undo": ("play", lambda x: Case(m.Undo(x.line), f"POST {T}/undo/", {"line": x.line})),
    "pace": ("play", lambda x: Case(m.Pace(**PACE), f"PUT {T}/pace/", PACE)),
    "reword": ("line_caught", lambda x: Case(
        m.Reword(x.line, WORDS), f"PUT {T}/lines/{x.line}/words/", {"words": WORDS}, "Ana")),
    "hold": ("play", lambda x: Case(m.Hold(True), f"POST {T}/pause/", by="Ana")),
    "hold off": ("held", lambda x: Case(m.Hold(False), f"DELETE {T}/pause/")),
    "skip": ("play", lambda x: Case(m.Skip("line"), f"POST {T}/skip/", {"what": "line"}, "Ana")),
    "skip moments": ("debrief", lambda x: Case(
        m.Skip("moments"), f"POST {T}/skip/", {"what": "moments"}, "Ana")),
    "pass": ("play", lambda x: Case(m.Pass(), f"POST {T}/pass/", by="Cy")),
    "stepout": ("play", lambda x: Case(m.StepOut(True), f"PUT {T}/step-out/", {"out": True}, "Cy")),
    "bookmark": ("play", lambda x: Case(m.Bookmark(), f"POST {T}/bookmark/", by="Cy")),
    "talk": ("play", lambda x: Case(
        m.Talk(1, "Please"), "POST talk/", {"table": 1, "text": "Please"}, "Cy")),
    "hide": ("play", lambda x: Case(m.Hide(x.line), f"POST {T}/hide/", {"line": x.line})),
    "hide off": ("line_hidden", lambda x: Case(
        m.Hide(x.line, False), f"DELETE {T}/hide/{x.line}/")),
    "hideanswer": ("answered", lambda x: Case(
        m.HideAnswer(x.answer), f"PUT answers/{x.answer}/hidden/")),
    "hideanswer off": ("answer_hidden", lambda x: Case(
        m.HideAnswer(x.answer, False), f"DELETE answers/{x.answer}/hidden/")),
    "share": ("play", lambda x: Case(m.Share(x.line), f"PUT {T}/shared/", {"line": x.line})),
    "share off": ("play", lambda x: Case(m.Share(None), f"DELETE {T}/shared/")),
    "seen": ("held", lambda x: Case(m.Seen(), f"DELETE {T}/signal/")),
    "message": ("play", lambda x: Case(
        m.Message("Hello", 1), "POST messages/", {"text": "Hello", "table": 1})),
    "start": ("lobby", lambda x: Case(
        m.Start(["romeo", "hamlet"], [x.dee]), "POST start/",
        {"roles": ["romeo", "hamlet"], "absent": [x.dee]})),
    "pause": ("play", lambda x: Case(m.Pause(), "POST pause/")),
    "resume": ("paused", lambda x: Case(m.Resume(), "POST resume/")),
    "extend": ("play", lambda x: Case(m.Extend(5), "POST extend/", {"minutes": 5})),
    "ignorebell": ("play", lambda x: Case(m.IgnoreBell(), "DELETE bell/")),
    "stop": ("play", lambda x: Case(m.Stop(), "POST stop/")),
    "reveal": ("debrief", lambda x: Case(m.Reveal(), "POST reveal/")),
    "end": ("debrief", lambda x: Case(m.End(), "POST end/")),
    "phase": ("debrief", lambda x: Case(m.Phase(2), "PUT debrief/phase/", {"position": 2})),
    "mode": ("debrief", lambda x: Case(m.Mode("room"), "PUT debrief/mode/", {"mode": "room"})),
    "moment": ("debrief", lambda x: Case(
        m.Moment(x.prompt, None), f"PUT {T}/prompts/{x.prompt}/moment/", {"moment": None})),
    "collect": ("debrief", lambda x: Case(
        m.Collect(x.unnamed), f"POST debrief/answers/{x.unnamed}/collect/")),
    "project": ("debrief", lambda x: Case(
        m.Project(x.prompt, 1), "PUT debrief/projected/", {"prompt": x.prompt, "table": 1})),
    "project off": ("projected", lambda x: Case(m.Project(), "DELETE debrief/projected/")),
    "hands": ("debrief", lambda x: Case(
        m.Hands(x.scale, [1] * 5), f"PUT debrief/answers/{x.scale}/hands/", {"counts": [1] * 5})),
    "ready": ("debrief", lambda x: Case(m.Ready(1), "PUT debrief/ready/", {"position": 1}, "Cy")),
    "answer": ("debrief", lambda x: Case(
        m.Answer(x.prompt, ["Calm"]), f"PUT debrief/answers/{x.prompt}/", {"values": ["Calm"]},
        "Cy")),
    "observe": ("with_goal", lambda x: Case(
        m.Observe(x.goal.pk, "missed"), "POST observations/",
        {"goal": x.goal.pk, "mark": "missed"})),
    "unobserve": ("marked", lambda x: Case(m.Unobserve(x.mark), f"DELETE observations/{x.mark}/")),
    "regroup": ("lobby", lambda x: Case(m.Regroup(tables=2), "POST regroup/", {"tables": 2})),
    "place": ("two_tables", lambda x: Case(
        m.Place(x.dee, table=x.other_table), f"PUT participants/{x.dee}/table/",
        {"number": x.other_table})),
    "seat": ("lobby", lambda x: Case(
        m.Seat(x.dee, ["romeo"]), f"PUT {T}/seats/{x.dee}/", {"roles": ["romeo"]})),
    "mark": ("play", lambda x: Case(
        m.Mark(x.dee, "left"), f"PUT participants/{x.dee}/", {"attendance": "left"})),
    "enlist": ("play", lambda x: Case(m.Enlist("Gus G"), "POST participants/", {"names": "Gus G"})),
    "admit": ("someone_waiting", lambda x: Case(
        m.Admit(x.device), f"POST devices/{x.device}/admit/")),
    "remove": ("someone_waiting", lambda x: Case(
        m.Remove(x.device), f"DELETE devices/{x.device}/")),
    "joining": ("lobby", lambda x: Case(m.Joining(False), "PUT joining/", {"open": False})),
    "pair": ("lobby", lambda x: Case(m.Pair(), "POST pairings/")),
    "unpair": ("offered", lambda x: Case(m.Unpair(x.pairing), f"DELETE pairings/{x.pairing}/")),
    # The API does these outside any session.
    "flag": ("play", lambda x: Case(m.Flag(x.dee), None)),
    "network": ("lobby", lambda x: Case(m.Network(False), None)),
}
# fmt: on
