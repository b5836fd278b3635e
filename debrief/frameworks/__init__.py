"""Debrief frameworks, kept as data."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from sessions_app.content.shapes import Shape


class Question(Shape, frozen=True):
    text: str  # asked when the game gave none of the moments below
    kind: str = "text"
    suggestions: tuple[str, ...] = ()
    moments: dict[str, str] = {}  # wording by kind of moment, best first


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


@cache
def six_phases() -> Framework:
    path = Path(__file__).with_name("six-phases.toml")
    return msgspec.convert(tomllib.loads(path.read_text("utf-8")), Framework)
