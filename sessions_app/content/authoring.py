"""Writing, copying, importing and exporting a facilitator's own scenarios."""

import json
from collections.abc import Mapping
from typing import IO, Any

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from games.registry import GAMES
from games.thought_police.distance import too_far_apart
from people import audit
from people.models import Action, Staff
from people.refusals import Invalid, Refused
from people.text import clean_text
from sessions_app.content.editions import by_voice, voices
from sessions_app.content.library import get_scenario, is_own
from sessions_app.content.personalising import reworded
from sessions_app.content.revisions import revise
from sessions_app.content.scenario import PASSAGE_LIMIT, TITLE_LIMIT, Cast, Plot, Scenario
from sessions_app.models import OwnScenario

SCENARIO_LIMIT = 500
FILE_LIMIT = 256 * 1024


def write_scenario(actor: Staff, data: object) -> Scenario:
    if OwnScenario.objects.visible_to(actor).count() >= SCENARIO_LIMIT:
        message = _("You can keep up to %d scenarios. Delete one first.") % SCENARIO_LIMIT
        raise Refused(message, "library_full")
    return OwnScenario.objects.create(owner=actor, data=_checked(actor, data)).scenario


@transaction.atomic
def edit_scenario(
    actor: Staff, scenario_id: str, data: object, revision: str | None = None
) -> Scenario:
    """Sessions that are already scheduled keep the words that they were scheduled with."""
    row = get_own(actor, scenario_id, lock=True)
    revise(row, row.scenario, _checked(actor, data), revision)
    return row.scenario


def copy_scenario(actor: Staff, scenario_id: str) -> Scenario:
    source = get_scenario(actor, scenario_id)
    return write_scenario(actor, portable(source) | {"title": copy_title(source.title)})


def copy_title(title: str) -> str:
    return _("%s (my copy)") % title[: TITLE_LIMIT - 20]


def delete_scenario(actor: Staff, scenario_id: str) -> None:
    get_own(actor, scenario_id).delete()
    audit.record(actor, Action.LIBRARY_DELETE)


def import_scenario(actor: Staff, file: IO[bytes]) -> Scenario:
    content = file.read(FILE_LIMIT + 1)
    if len(content) > FILE_LIMIT:
        raise Invalid(_("A scenario file can be up to 256 KB."), "file")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        message = _("That isn’t a scenario file exported from Aside (%s).") % error
        raise Invalid(message, "file") from error
    return write_scenario(actor, data)


def portable(content: msgspec.Struct) -> dict[str, object]:
    data: dict[str, object] = msgspec.to_builtins(content)
    del data["id"]
    return data


def get_own(actor: Staff, scenario_id: str, *, lock: bool = False) -> OwnScenario:
    if not is_own(get_scenario(actor, scenario_id)):
        raise PermissionDenied(_("Aside’s own scenarios can’t be changed. Make a copy of it."))
    rows = OwnScenario.objects.all()
    return get_object_or_404(rows.select_for_update() if lock else rows, pk=scenario_id)


def cleaned(data: object, shape: Any) -> Any:
    tidy = reworded(msgspec.convert(data, shape), lambda text: clean_text(text, PASSAGE_LIMIT))
    # Read again, because cleaning can leave a required piece of text empty.
    return msgspec.convert(msgspec.to_builtins(tidy), shape)


def _checked(actor: Staff, data: object) -> Mapping[str, object]:
    if isinstance(data, dict) and data.get("scenes") == []:
        raise Invalid(_("A scenario needs at least one scene."))
    try:
        scenario = by_voice(cleaned(data, Scenario))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Invalid(_("Aside couldn’t read that scenario (%s).") % error) from error
    if scenario.ages[0] > scenario.ages[1]:
        raise Invalid(_("Put the younger age first."))
    if scenario.edition == "original" and not actor.organisation.original_edition:
        raise Invalid(_("That scenario is for the original edition, which is switched off."))
    if isinstance(scenario, Cast) and scenario.characters:
        check_cast(scenario)
    if isinstance(scenario, Plot):
        _check_voices(scenario)
    return portable(scenario)


def _check_voices(plot: Plot) -> None:
    for number, scene in enumerate(plot.scenes, start=1):
        if name := next((name for name in scene.thoughts if name not in voices()), None):
            message = _("Scene %(number)d has a line for “%(name)s”. The voices are %(voices)s.")
            known = get_text_list([*voices().values()], _("and"))
            raise Invalid(message % {"number": number, "name": name, "voices": known})


def check_cast(cast: Cast) -> None:
    """Every table, whatever its size, must be able to deal."""
    names = [person.name for person in cast.characters]
    fewest = GAMES[cast.game].min_seats
    if len(set(names)) < max(len(names), fewest):
        raise Invalid(_("A cast needs at least %d characters, with different names.") % fewest)
    ties = [(person.name, other) for person in cast.characters for other in person.ties]
    for name, other in ties:
        if other == name or other not in names:
            message = _("%(name)s is related to “%(other)s”, who isn’t another of the characters.")
            raise Invalid(message % {"name": name, "other": other})
    for size in range(fewest, len(names) + 1):
        if apart := too_far_apart(names[:size], ties):
            message = _(
                "With %(size)d players, %(pair)s would be too far apart. "
                "Relate them to each other, or both to one earlier character."
            )
            raise Invalid(message % {"size": size, "pair": get_text_list([*apart[0]], _("and"))})
