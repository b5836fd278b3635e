"""A scenario, as the library's files, imports and the API spell it."""

from typing import Annotated, Literal

from django.utils.translation import gettext_lazy as _
from msgspec import Meta, Struct

Skill = Literal[
    "self_awareness", "self_management", "social_awareness", "relationships", "decisions"
]
SKILLS = {
    "self_awareness": _("Self-awareness"),
    "self_management": _("Self-management"),
    "social_awareness": _("Social awareness"),
    "relationships": _("Relationship skills"),
    "decisions": _("Responsible decision-making"),
}
EditionName = Literal["school", "original"]

TITLE_LIMIT, LINE_LIMIT, PASSAGE_LIMIT, LIST_LIMIT, CAST_LIMIT = 80, 300, 800, 12, 8
YOUNGEST, OLDEST = 5, 99

Title = Annotated[str, Meta(min_length=1, max_length=TITLE_LIMIT)]
Line = Annotated[str, Meta(min_length=1, max_length=LINE_LIMIT)]
Passage = Annotated[str, Meta(min_length=1, max_length=PASSAGE_LIMIT)]
Lines = Annotated[tuple[Line, ...], Meta(max_length=LIST_LIMIT)]
NamedLines = Annotated[dict[Title, Line], Meta(max_length=LIST_LIMIT)]
Age = Annotated[int, Meta(ge=YOUNGEST, le=OLDEST)]


class Shape(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Outline(Shape, frozen=True, kw_only=True, tag_field="game"):
    id: str = ""
    edition: EditionName = "school"
    title: Title
    summary: Line
    ages: tuple[Age, Age]
    skills: Annotated[tuple[Skill, ...], Meta(max_length=len(SKILLS))] = ()
    content_note: Annotated[str, Meta(max_length=LINE_LIMIT)] = ""
    questions: Lines = ()

    @property
    def game(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def skill_names(self) -> list[str]:
        return [str(SKILLS[skill]) for skill in self.skills]


class Scene(Shape, frozen=True):
    text: Passage
    consequences: Lines = ()
    thoughts: NamedLines = {}  # by voice: what practice players say, and a stuck table may borrow


class Plot(Outline, frozen=True, kw_only=True, tag="screwed"):
    scenes: Annotated[tuple[Scene, ...], Meta(min_length=1, max_length=LIST_LIMIT)]

    def scene_with(self, text: str) -> Scene | None:
        return next((scene for scene in self.scenes if scene.text == text), None)


class Character(Shape, frozen=True):
    name: Title
    trait: Title
    description: Line
    fear: Line
    hope: Line
    ties: NamedLines = {}  # by the other character's name


class Idea(Shape, frozen=True):
    text: Passage
    drive: Line


class Cast(Outline, frozen=True, kw_only=True, tag="thought_police"):
    """A table of n plays the first n characters. With none, the players make their own."""

    setting: Annotated[str, Meta(max_length=PASSAGE_LIMIT)] = ""
    characters: Annotated[tuple[Character, ...], Meta(max_length=CAST_LIMIT)] = ()
    ideas: Annotated[tuple[Idea, ...], Meta(max_length=LIST_LIMIT)] = ()


Scenario = Plot | Cast
