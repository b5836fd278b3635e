"""Every page and file shows this one document, so their numbers cannot disagree."""

from datetime import datetime

from msgspec import Struct

from debrief.moments.shapes import Passage
from debrief.reading import PhaseView
from sessions_app.log.history import LogLine


class Figure(Struct, frozen=True):
    label: str
    value: str
    note: str


class Person(Struct, frozen=True):
    name: str
    roles: str
    attendance: str
    moves: int
    answers: int


class TableReport(Struct, frozen=True):
    number: int
    moments: list[Passage]
    transcript: list[Passage]
    log: list[LogLine]


class Report(Struct, frozen=True):
    title: str
    game: str
    summary: str
    skills: list[str]
    organisation: str
    group: str
    facilitator: str
    held_at: datetime  # in the organisation's time zone
    finished: bool
    figures: list[Figure]
    people: list[Person]
    phases: list[PhaseView]
    tables: list[TableReport]
    fiction_notice: str
