from functools import cached_property
from typing import Literal

from django.utils.translation import gettext_lazy as _
from msgspec import Struct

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


class Shape(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Role(Shape, frozen=True):
    id: str
    name: str
    trait: str
    description: str
    starters: tuple[str, ...]


class Scene(Shape, frozen=True):
    text: str
    consequences: tuple[str, ...]


class Scenario(Shape, frozen=True):
    id: str
    title: str
    summary: str
    ages: tuple[int, int]
    skills: tuple[Skill, ...]
    content_note: str
    scenes: tuple[Scene, ...]
    questions: tuple[str, ...]

    @property
    def skill_names(self) -> list[str]:
        return [str(SKILLS[skill]) for skill in self.skills]


class Lesson(Shape, frozen=True, dict=True):
    """Every word of content that one session needs."""

    game: str
    title: str
    lead: str
    roles: tuple[Role, ...]
    scenario: Scenario

    @cached_property
    def names(self) -> dict[str, str]:
        return {role.id: role.name for role in self.roles}

    @cached_property
    def hues(self) -> dict[str, str]:
        """Each role's colour, as a CSS class."""
        return {role.id: f"hue-{index % 8}" for index, role in enumerate(self.roles)}
