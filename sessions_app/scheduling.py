from datetime import datetime
from typing import TypedDict, Unpack
from uuid import UUID

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from people.groups import get_group
from people.models import Staff
from people.refusals import Invalid
from sessions_app import fanout
from sessions_app.access import run_session
from sessions_app.content.library import lesson_for
from sessions_app.models import Session, Stage

STANDARD_MINUTES = 30
MIN_MINUTES, MAX_MINUTES = 1, 180
YEARS = range(2000, 2100)


class Plan(TypedDict):
    group: UUID
    scenario: str
    starts_at: datetime
    play_minutes: int
    debrief_minutes: int
    real_dice: bool


def schedule(actor: Staff, **plan: Unpack[Plan]) -> Session:
    return _save(actor, Session(facilitator=actor), plan)


@transaction.atomic
def reschedule(actor: Staff, session_id: UUID, **plan: Unpack[Plan]) -> Session:
    return _save(actor, run_session(actor, session_id, Stage.SCHEDULED), plan)


@transaction.atomic
def cancel(actor: Staff, session_id: UUID) -> None:
    """Only before play: once there is a log, there is something to keep."""
    run_session(actor, session_id, Stage.SCHEDULED, Stage.OPEN).delete()
    fanout.announce(session_id)


def _save(actor: Staff, session: Session, plan: Plan) -> Session:
    if plan["starts_at"].year not in YEARS:
        raise Invalid(_("Check the year of that date."), "starts_at")
    session.group = get_group(actor, plan["group"])
    session.lesson = lesson_for(plan["scenario"])
    session.lesson_data = msgspec.to_builtins(session.lesson)
    session.starts_at = plan["starts_at"]
    session.play_minutes = _minutes(plan["play_minutes"], "play_minutes")
    session.debrief_minutes = _minutes(plan["debrief_minutes"], "debrief_minutes")
    session.real_dice = plan["real_dice"]
    session.save()
    return session


def _minutes(minutes: int, field: str) -> int:
    if not MIN_MINUTES <= minutes <= MAX_MINUTES:
        message = _("Choose from %(least)d to %(most)d minutes.")
        raise Invalid(message % {"least": MIN_MINUTES, "most": MAX_MINUTES}, field)
    return minutes
