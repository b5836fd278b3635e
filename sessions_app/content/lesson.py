"""Every word of content that one session needs: a game's edition, with a scenario in it."""

from functools import cached_property, lru_cache
from typing import Any

from msgspec.structs import replace

from sessions_app.content.scenario import EditionName, Plot, Scenario, Shape


class Role(Shape, frozen=True):
    id: str
    name: str
    trait: str = ""
    description: str = ""
    starters: tuple[str, ...] = ()
    samples: tuple[str, ...] = ()  # for practice players, where a scene has nothing for them


class Rule(Shape, frozen=True):
    term: str
    text: str
    when: dict[str, tuple[Any, ...]] = {}  # the options under which it holds


class Beat(Shape, frozen=True):
    who: str
    text: str


class Measure(Shape, frozen=True):
    id: str
    name: str
    text: str


class Stakes(Shape, frozen=True):
    """The Thought Police's ready-made choices. In an entangled one, `[other]` is a character."""

    measures: tuple[Measure, ...]
    fears: tuple[str, ...]
    hopes: tuple[str, ...]
    entangled_fears: tuple[str, ...]
    entangled_hopes: tuple[str, ...]
    own_words: bool  # whether players may write fears and hopes of their own


class Edition(Shape, frozen=True, kw_only=True):
    game: str
    edition: EditionName
    title: str
    about: str
    credit: str
    host: Role
    roles: tuple[Role, ...]
    terms: dict[str, str]  # words that the editions and games differ on
    briefing: tuple[str, ...]
    example: tuple[Beat, ...]
    rules: tuple[Rule, ...]
    coaching: tuple[str, ...]
    host_plays: bool = False  # whether a student host has a part as well
    facilitator_moves: tuple[str, ...] = ()  # which a student host must wait for
    stakes: Stakes | None = None
    practice: dict[str, tuple[str, ...]] = {}  # lines for practice players, by kind


class Lesson(Edition, frozen=True, kw_only=True, dict=True):
    scenario: Scenario
    lead: str
    pronouns: str
    plain_voices: bool
    options: dict[str, Any]
    written: Scenario | None = None  # before the choices above were filled in, so they can change

    def __hash__(self) -> int:
        return hash((self.scenario.title, *self.names.values()))

    @cached_property
    def names(self) -> dict[str, str]:
        return {role.id: role.name for role in (*self.roles, self.host)}

    @cached_property
    def role_ids(self) -> list[str]:
        return [role.id for role in self.roles]

    @cached_property
    def hues(self) -> dict[str, str]:
        """Each role's colour, as a CSS class."""
        hues = {role: f"hue-{index % 8}" for index, role in enumerate(self.role_ids)}
        return hues | {self.host.id: "hue-7"}

    @cached_property
    def casting(self) -> list[str]:
        """The order to give parts out in: first those that the scenario has most to say for."""
        scenes = self.scenario.scenes if isinstance(self.scenario, Plot) else ()
        return sorted(self.role_ids, key=lambda role: -sum(role in s.thoughts for s in scenes))

    def renamed(self, role_id: str, name: str) -> "Lesson":
        return _renamed(self, role_id, name)


@lru_cache(maxsize=256)  # so that tables with the same cast share one
def _renamed(lesson: Lesson, role_id: str, name: str) -> Lesson:
    roles = (replace(role, name=name) if role.id == role_id else role for role in lesson.roles)
    return replace(lesson, roles=tuple(roles))
