"""The scenarios that one facilitator can choose from: Aside's, and their own."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from django.http import Http404
from django.utils.translation import gettext as _

from people.models import Staff
from sessions_app.content.editions import edition_of
from sessions_app.content.personalising import personalise
from sessions_app.content.scenario import Scenario
from sessions_app.content.topics import mentions
from sessions_app.models import OwnScenario


@cache
def built_in() -> dict[str, Scenario]:
    """In the order that a term might take them, which the numbers in the files' names give."""
    found: list[Scenario] = [
        msgspec.convert(
            {"id": path.stem.partition("-")[2], "game": path.parent.name}
            | tomllib.loads(path.read_text("utf-8")),
            Scenario,
        )
        for path in sorted(Path(__file__).parent.glob("scenarios/*/*.toml"))
    ]
    return {scenario.id: scenario for scenario in found}


def is_own(scenario: Scenario) -> bool:
    return scenario.id not in built_in()


def browse(
    actor: Staff, *, game: str = "", skill: str = "", age: int | None = None, search: str = ""
) -> list[Scenario]:
    own = [row.scenario for row in OwnScenario.objects.visible_to(actor)]
    return [
        scenario
        for scenario in (*own, *built_in().values())
        if (scenario.edition == "school" or actor.organisation.original_edition)
        and game in ("", scenario.game)
        and skill in ("", *scenario.skills)
        and (age is None or scenario.ages[0] <= age <= scenario.ages[1])
        and (not search or mentions(personalise(scenario), search))
    ]


class Shelf(NamedTuple):
    title: str
    about: str
    scenarios: list[Scenario]


def shelved(scenarios: Iterable[Scenario]) -> list[Shelf]:
    """As people read them: by game and edition, with Bill's pronouns filled in."""
    shelves: dict[str, Shelf] = {}
    for scenario in scenarios:
        edition = edition_of(scenario.game, scenario.edition)
        heading = (edition.title, edition.about)
        if is_own(scenario):
            heading = (_("Your own"), _("Only you see these."))
        shelves.setdefault(heading[0], Shelf(*heading, [])).scenarios.append(personalise(scenario))
    return list(shelves.values())


def get_scenario(actor: Staff, scenario_id: str) -> Scenario:
    for scenario in browse(actor):
        if scenario.id == scenario_id:
            return scenario
    raise Http404
