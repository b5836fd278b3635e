"""A school's own phrases for screening, and how long a concern may wait unread."""

import copy
from collections.abc import Sequence

from django.db import transaction
from django.forms.models import model_to_dict
from django.utils.translation import gettext as _

from people import audit
from people.models import Action, Organisation, Role, Staff
from people.refusals import Invalid
from people.text import clean_name, clean_text
from sessions_app.actors import SYSTEM
from sessions_app.concerns import checks
from sessions_app.content.personalising import LEAD
from sessions_app.log import store
from sessions_app.log.controls import SeatsChanged
from sessions_app.models import LIVE, Session
from sessions_app.screening import Finding

MOST_PHRASES, PHRASE_LIMIT, TRIAL_LIMIT = 500, 100, 2_000
LEAST_MINUTES, MOST_MINUTES = 1, 24 * 60


def policy_of(actor: Staff) -> Organisation:
    actor.require(Role.ADMIN)
    return actor.organisation


@transaction.atomic
def set_policy(
    actor: Staff,
    *,
    safety_phrases: Sequence[str],
    unkind_phrases: Sequence[str],
    escalate_minutes: int,
) -> Organisation:
    organisation = _with_phrases(policy_of(actor), safety_phrases, unkind_phrases)
    if not LEAST_MINUTES <= escalate_minutes <= MOST_MINUTES:
        message = _("Give from %(least)d to %(most)d minutes.")
        raise Invalid(message % {"least": LEAST_MINUTES, "most": MOST_MINUTES}, "escalate_minutes")
    organisation.escalate_minutes = escalate_minutes
    fields = ["safety_phrases", "unkind_phrases", "escalate_minutes"]
    stored = Organisation.objects.filter(pk=organisation.pk).values(*fields).get()
    if stored == model_to_dict(organisation, fields):
        return organisation
    organisation.save(update_fields=fields)
    audit.record(actor, Action.SETTINGS)
    live = Session.objects.filter(group__organisation=organisation, stage__in=LIVE)
    for session in live.select_for_update(of=["self"]).order_by("pk"):
        store.append_to_all(session, SYSTEM, SeatsChanged())  # so that it applies at once
    actor.organisation.refresh_from_db()
    return actor.organisation


def trial(
    actor: Staff,
    *,
    text: str,
    name: str = "",
    safety_phrases: Sequence[str] | None = None,
    unkind_phrases: Sequence[str] | None = None,
) -> Finding | None:
    """What a line would do in a class with a student of that name. Nothing is stored or raised."""
    saved = policy_of(actor)
    organisation = _with_phrases(
        saved,
        saved.safety_phrases.splitlines() if safety_phrases is None else safety_phrases,
        saved.unkind_phrases.splitlines() if unkind_phrases is None else unkind_phrases,
    )
    screen = checks.screen_of(organisation, [clean_text(name, PHRASE_LIMIT, "name")], [LEAD])
    return screen.check(clean_text(text, TRIAL_LIMIT))


def _with_phrases(
    organisation: Organisation, safety: Sequence[str], unkind: Sequence[str]
) -> Organisation:
    changed = copy.copy(organisation)
    changed.safety_phrases = _cleaned(safety, "safety_phrases")
    changed.unkind_phrases = _cleaned(unkind, "unkind_phrases")
    return changed


def _cleaned(phrases: Sequence[str], field: str) -> str:
    kept = dict.fromkeys(clean_name(each, PHRASE_LIMIT, field) for each in phrases if each.strip())
    if len(kept) > MOST_PHRASES:
        raise Invalid(_("Give up to %d phrases.") % MOST_PHRASES, field)
    return "\n".join(kept)
