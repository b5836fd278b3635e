"""Writing, copying, importing and exporting a facilitator's own scenarios."""

import json
from collections.abc import Mapping
from typing import IO, Any

import msgspec
from django.core.exceptions import PermissionDenied
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from games.registry import GAMES
from games.thought_police.distance import too_far_apart
from people.models import Staff
from people.refusals import Invalid, Refused
from people.text import clean_text
from sessions_app.content.library import get_scenario, is_own
from sessions_app.content.personalising import reworded
from sessions_app.content.scenario import PASSAGE_LIMIT, TITLE_LIMIT, Cast, Scenario
from sessions_app.models import OwnScenario

SCENARIO_LIMIT = 500
FILE_LIMIT = 256 * 1024


def write_scenario(actor: Staff, data: object) -> Scenario:
    if OwnScenario.objects.visible_to(actor).count() >= SCENARIO_LIMIT:
        message = _("You can keep up to %d scenarios. Delete one first.") % SCENARIO_LIMIT
        raise Refused(message, "library_full")
    return OwnScenario.objects.create(owner=actor, data=_checked(actor, data)).scenario


def edit_scenario(actor: Staff, scenario_id: str, data: object) -> Scenario:
    """Sessions that are already scheduled keep the words that they were scheduled with."""
    row = get_own(actor, scenario_id)
    row.data = _checked(actor, data)
    row.save()
    return row.scenario


def copy_scenario(actor: Staff, scenario_id: str) -> Scenario:
    source = get_scenario(actor, scenario_id)
    return write_scenario(actor, portable(source) | {"title": copy_title(source.title)})


def copy_title(title: str) -> str:
    return _("%s (my copy)") % title[: TITLE_LIMIT - 20]


def delete_scenario(actor: Staff, scenario_id: str) -> None:
    get_own(actor, scenario_id).delete()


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


def get_own(actor: Staff, scenario_id: str) -> OwnScenario:
    if not is_own(get_scenario(actor, scenario_id)):
        raise PermissionDenied(_("Aside’s own scenarios can’t be changed. Make a copy of it."))
    return OwnScenario.objects.get(pk=scenario_id)


def cleaned(data: object, shape: Any) -> Any:
    tidy = reworded(msgspec.convert(data, shape), lambda text: clean_text(text, PASSAGE_LIMIT))
    # Read again, because cleaning can leave a required piece of text empty.
    return msgspec.convert(msgspec.to_builtins(tidy), shape)


def _checked(actor: Staff, data: object) -> Mapping[str, object]:
    try:
        scenario: Scenario = cleaned(data, Scenario)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Invalid(_("Aside couldn’t read that scenario (%s).") % error) from error
    if scenario.ages[0] > scenario.ages[1]:
        raise Invalid(_("Put the younger age first."))
    if scenario.edition == "original" and not actor.organisation.original_edition:
        raise Invalid(_("That scenario is for the original edition, which is switched off."))
    if isinstance(scenario, Cast) and scenario.characters:
        check_cast(scenario)
    return portable(scenario)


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
