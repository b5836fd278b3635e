"""Copying and editing frameworks, and choosing one for a session."""

import re
from uuid import UUID

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from debrief.frameworks.library import DEFAULT, built_in, get_framework
from debrief.frameworks.shapes import Framework, Question
from debrief.kinds import SCALES, Kind
from debrief.models import OwnFramework
from debrief.moments import FACTS
from games.registry import GAMES
from people import audit
from people.models import Action, Staff
from people.refusals import Invalid, Refused
from sessions_app import series
from sessions_app.access import run_session
from sessions_app.content.authoring import cleaned, copy_title, portable
from sessions_app.content.revisions import revise
from sessions_app.models import Session, Stage

FRAMEWORK_LIMIT = 100


def write_framework(actor: Staff, data: object) -> Framework:
    if actor.frameworks.count() >= FRAMEWORK_LIMIT:
        message = _("You can keep up to %d frameworks. Delete one first.") % FRAMEWORK_LIMIT
        raise Refused(message, "library_full")
    return OwnFramework.objects.create(owner=actor, data=_checked(data)).framework


def copy_framework(actor: Staff, framework_id: str) -> Framework:
    source = get_framework(actor, framework_id)
    return write_framework(actor, portable(source) | {"title": copy_title(source.title)})


@transaction.atomic
def edit_framework(
    actor: Staff, framework_id: str, data: object, revision: str | None = None
) -> Framework:
    """A session that has been opened keeps the words that it was opened with."""
    row = get_own(actor, framework_id, lock=True)
    revise(row, row.framework, _checked(data), revision)
    return row.framework


@transaction.atomic
def delete_framework(actor: Staff, framework_id: str) -> None:
    """Sessions that were waiting to use it go back to the default."""
    get_own(actor, framework_id).delete()
    audit.record(actor, Action.LIBRARY_DELETE)
    chosen_for(actor, framework_id).update(framework="")


def chosen_for(actor: Staff, framework_id: str) -> QuerySet[Session]:
    return Session.objects.visible_to(actor).filter(stage=Stage.SCHEDULED, framework=framework_id)


def get_own(actor: Staff, framework_id: str, *, lock: bool = False) -> OwnFramework:
    if get_framework(actor, framework_id).id in built_in():
        raise PermissionDenied(_("Aside’s own frameworks can’t be changed. Make a copy of it."))
    rows = actor.frameworks.all()
    return get_object_or_404(rows.select_for_update() if lock else rows, pk=framework_id)


@transaction.atomic
def choose(
    actor: Staff, session_id: UUID, *, framework: str, short: bool = False, rest: bool = False
) -> Session:
    """With `rest`, the later sessions of its series take it too."""
    session = run_session(actor, session_id, Stage.SCHEDULED)
    framework = get_framework(actor, framework).id
    chosen = {"framework": "" if framework == DEFAULT else framework, "short_debrief": short}
    if rest:
        series.rest_of(session).update(**chosen)
    Session.objects.filter(pk=session_id).update(**chosen)
    return session


def _checked(data: object) -> dict[str, object]:
    if isinstance(data, dict) and data.get("phases") == []:
        raise Invalid(_("A framework needs at least one phase."))
    try:
        framework: Framework = cleaned(data, Framework)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Invalid(_("Aside couldn’t read that framework (%s).") % error) from error
    for step in framework.phases:
        for question in step.questions:
            if problem := _problem(question):
                raise Invalid(f"“{question.text}”: {problem}")
    return portable(framework)


def _problem(question: Question) -> str | None:
    kind, count = question.kind, len(question.choices)
    if kind in (Kind.COMFORT, Kind.FOLLOW_UP) or question.game not in ("", *GAMES):
        return _("choose from the listed games and kinds of answer.")
    if len(set(question.choices)) < count or (kind == Kind.CHOICE and count < 2):
        return _("give at least two choices, all different.")
    if kind in (*SCALES, Kind.RETAKE) and count not in (0, 2):
        return _("give two choices to name its two ends or parts, or none.")
    if question.unnamed and kind == Kind.TRY:
        return _("one thing to try comes back to its owner, so it can’t be unnamed.")
    for moment, wording in question.moments.items():
        if moment not in FACTS:
            return _("there is no moment called “%s”.") % moment
        for fact in set(re.findall(r"{(\w+)}", wording)) - set(FACTS[moment]):
            return _("“%(moment)s” has no {%(fact)s}.") % {"moment": moment, "fact": fact}
    return None
