from typing import Annotated

from msgspec import Meta

from debrief.kinds import Kind
from sessions_app.content.scenario import Line, Lines, NamedLines, Passage, Shape, Skill, Title

MOST_PHASES, MOST_QUESTIONS, LONGEST_PHASE = 10, 8, 60


class Question(Shape, frozen=True):
    text: Line  # asked when the game gave none of the moments below
    game: str = ""  # blank for both
    kind: Kind = Kind.TEXT
    choices: Lines = ()
    moments: NamedLines = {}  # wording by kind of moment, best first
    unnamed: bool = False
    short: bool = True  # whether the short form has it
    skill: Skill | None = None
    samples: Lines = ()  # what practice players answer, with | between an answer's parts


class Step(Shape, frozen=True):
    title: Title
    minutes: Annotated[int, Meta(ge=1, le=LONGEST_PHASE)]
    script: Passage
    questions: Annotated[tuple[Question, ...], Meta(min_length=1, max_length=MOST_QUESTIONS)]
    follow_ups: Lines = ()
    short: bool = True
    scenario_questions: bool = False  # whether the scenario's own join the follow-ups


class Framework(Shape, frozen=True, kw_only=True):
    """Stepping out of role comes before its phases, and the comfort check after, in every one."""

    id: str = ""
    title: Title
    about: Line
    redirect: Passage  # what to say when someone discloses something real
    phases: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=MOST_PHASES)]
