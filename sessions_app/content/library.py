import tomllib
from functools import cache
from pathlib import Path

import msgspec
from django.utils.translation import gettext as _

from people.refusals import Invalid
from sessions_app.content.shapes import Lesson, Scenario

FOLDER = Path(__file__).parent


@cache
def scenarios() -> dict[str, Scenario]:
    found = [
        msgspec.convert({"id": path.stem, **tomllib.loads(path.read_text("utf-8"))}, Scenario)
        for path in sorted((FOLDER / "scenarios").glob("*.toml"))
    ]
    return {scenario.id: scenario for scenario in found}


def lesson_for(scenario_id: str) -> Lesson:
    if scenario_id not in scenarios():
        raise Invalid(_("Choose one of the listed scenarios."), "scenario")
    game = tomllib.loads((FOLDER / "self-talk.toml").read_text("utf-8"))
    return msgspec.convert(
        {**game, "scenario": msgspec.to_builtins(scenarios()[scenario_id])}, Lesson
    )
