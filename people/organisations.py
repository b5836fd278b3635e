"""An organisation's own details and rules."""

import zoneinfo

from django.utils.translation import gettext as _

from people import audit
from people.models import Action, Organisation, Role, Staff
from people.refusals import Invalid
from people.text import clean_name, clean_text


def create_organisation(name: str, time_zone: str) -> Organisation:
    return Organisation.objects.create(
        name=clean_name(name, 100, "organisation"), time_zone=_known_zone(time_zone)
    )


def update_organisation(
    actor: Staff,
    *,
    name: str,
    time_zone: str,
    help_contact: str = "",
    original_edition: bool = False,
) -> Organisation:
    return _save(
        actor,
        name=clean_name(name, 100),
        time_zone=_known_zone(time_zone),
        help_contact=clean_text(help_contact, 200, "help_contact"),
        original_edition=original_edition,
    )


def set_rules(actor: Staff, *, needs_second_factor: bool, reviews_everything: bool) -> Organisation:
    return _save(
        actor, needs_second_factor=needs_second_factor, reviews_everything=reviews_everything
    )


def _save(actor: Staff, **fields: object) -> Organisation:
    actor.require(Role.ADMIN)
    Organisation.objects.filter(pk=actor.organisation_id).update(**fields)
    audit.record(actor, Action.SETTINGS)
    actor.organisation.refresh_from_db()
    return actor.organisation


def _known_zone(name: str) -> str:
    if name not in zoneinfo.available_timezones():
        raise Invalid(_("Choose a time zone such as Europe/London."), "time_zone")
    return name
