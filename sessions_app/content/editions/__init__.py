"""Each game's own words. An original edition's file holds only what differs from the school's."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, get_args

import msgspec
from django.utils.translation import gettext as _
from msgspec.structs import asdict, replace

from games.registry import GAMES
from people.text import folded
from sessions_app.content.lesson import Edition, Lesson, Role
from sessions_app.content.personalising import LEAD, personalise
from sessions_app.content.scenario import Cast, EditionName, Plot, Scenario


def _read(game: str, name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{game}.{name}.toml").read_text("utf-8"))


@cache
def edition_of(game: str, name: EditionName = "school") -> Edition:
    school, own = _read(game, "school"), _read(game, name)
    merged = {
        key: school[key] | value if isinstance(value, dict) else value for key, value in own.items()
    }
    return msgspec.convert(school | merged | {"game": game, "edition": name}, Edition)


def make_lesson(
    scenario: Scenario,
    edition: EditionName = "school",
    *,
    lead: str = LEAD,
    pronouns: str = "he",
    plain_voices: bool = False,
    options: Mapping[str, object] = {},
) -> Lesson:
    words = edition_of(scenario.game, "original" if scenario.edition == "original" else edition)
    scenario = by_voice(scenario)
    chosen = asdict(GAMES[scenario.game].read_options(options))
    rules = tuple(
        rule
        for rule in words.rules
        if all(chosen[option] in values for option, values in rule.when.items())
    )
    words = replace(words, rules=rules, roles=_roles(words, scenario, plain_voices))
    terms = words.terms | {option: str(value) for option, value in chosen.items()}
    return Lesson(
        **asdict(personalise(words, lead, pronouns, terms)),
        scenario=personalise(scenario, lead, pronouns, terms),
        lead=lead,
        pronouns=pronouns,
        plain_voices=plain_voices,
        options=chosen,
        written=scenario,
    )


@cache
def voices() -> dict[str, str]:
    """The names of the voices that a scene can give a line to, by their ids."""
    editions = (edition_of("screwed", name) for name in get_args(EditionName))
    return {role.id: role.name for edition in editions for role in edition.roles}


def by_voice(scenario: Scenario) -> Scenario:
    """With its practice lines under the voices' ids, however their names were typed."""
    if not isinstance(scenario, Plot):
        return scenario

    def voice(name: str) -> str:
        key = folded(name).replace(" ", "_")
        return key if key in voices() else name

    scenes = (
        replace(scene, thoughts={voice(name): line for name, line in scene.thoughts.items()})
        for scene in scenario.scenes
    )
    return replace(scenario, scenes=tuple(scenes))


def _roles(words: Edition, scenario: Scenario, plain_voices: bool) -> tuple[Role, ...]:
    if isinstance(scenario, Cast):
        return (
            tuple(
                replace(role, name=person.name, trait=person.trait, description=person.description)
                for role, person in zip(words.roles, scenario.characters, strict=False)
            )
            or words.roles
        )
    if plain_voices:
        starters = (_("I could"), _("What if"), _("The thing is"))
        return tuple(
            Role(role.id, _("Voice %d") % number, starters=starters, samples=role.samples)
            for number, role in enumerate(words.roles[: GAMES[words.game].max_seats], start=1)
        )
    return words.roles
