"""Debrief frameworks, kept as data. They speak of Bill as scenarios do, and of facts in braces."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import replace

from sessions_app.content.lesson import Lesson
from sessions_app.content.personalising import personalise
from sessions_app.content.scenario import Shape


class Question(Shape, frozen=True):
    text: str  # asked when the game gave none of the moments below
    game: str = ""  # blank for both
    kind: str = "text"
    suggestions: tuple[str, ...] = ()
    moments: dict[str, str] = {}  # wording by kind of moment, best first
    samples: tuple[str, ...] = ()  # what practice players answer


class Step(Shape, frozen=True):
    title: str
    minutes: int
    script: str
    questions: tuple[Question, ...]
    follow_ups: tuple[str, ...] = ()
    scenario_questions: bool = False


class Framework(Shape, frozen=True):
    title: str
    phases: tuple[Step, ...]

    def for_lesson(self, lesson: Lesson) -> Self:
        phases = tuple(
            replace(step, questions=tuple(q for q in step.questions if q.game in ("", lesson.game)))
            for step in self.phases
        )
        return personalise(replace(self, phases=phases), lesson.lead, lesson.pronouns, lesson.terms)


@cache
def six_phases() -> Framework:
    path = Path(__file__).with_name("six-phases.toml")
    return msgspec.convert(tomllib.loads(path.read_text("utf-8")), Framework)
