"""Fetches a session for an actor. Someone else's session does not exist."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet, UUIDField
from django.dispatch import Signal
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Staff
from people.prepared import prepared
from people.refusals import Refused
from sessions_app.actors import Actor, Paired, Player, SharedScreen, System
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import UNDER_WAY, Session, Stage
from sessions_app.models.session import unbelievable

time_in_doubt = Signal()  # with `session_id`, before anyone is given a session that may be over


def get_session(actor: Actor, session_id: UUID, *, lock: bool = False) -> Session:
    """Someone who locks it is about to change it, which shows that the group is still there."""
    sessions = Session.objects.visible_to(actor).select_related("group__organisation")
    if lock:
        sessions = sessions.select_for_update(of=["self"])
    session, now = get_object_or_404(sessions, pk=session_id), timezone.now()
    if isinstance(actor, System) or session.stage not in UNDER_WAY:
        return session
    if session.active_at and unbelievable(session.active_at, now):
        time_in_doubt.send(Session, session_id=session_id)
        session = get_object_or_404(sessions, pk=session_id)
    if lock and session.stage in UNDER_WAY:
        session.active_at = now
        session.save(update_fields=["active_at"])
    return session


@prepared(UUIDField)
def lock_session(session_id: UUID) -> QuerySet[Any, Any]:
    """Until the transaction ends, for a caller that needs nothing from the row."""
    return Session.objects.filter(pk=session_id).select_for_update().values_list("pk")


def run_session(actor: Actor, session_id: UUID, *stages: Stage, lock: bool = True) -> Session:
    """The session for its facilitator, refusing unless it is in one of `stages`, if given."""
    session = get_session(actor, session_id, lock=lock)
    check_facilitator(actor)
    if stages:
        check_stage(session.stage, *stages)
    return session


def is_facilitator(actor: Actor) -> bool:
    return not isinstance(actor, Player | SharedScreen)


def check_facilitator(actor: Actor) -> None:
    if not is_facilitator(actor):
        raise PermissionDenied(_("Only the facilitator can do that."))


def check_staff(actor: Actor) -> None:
    if isinstance(actor, Paired):
        raise PermissionDenied(_("Only the facilitator’s own computer can do that."))
    check_facilitator(actor)


def check_stage(stage: str, *allowed: Stage) -> None:
    if stage not in allowed:
        messages: dict[str, str] = {
            Stage.SCHEDULED: _("This session hasn’t been opened yet."),
            Stage.OPEN: _("Play hasn’t started yet."),
            Stage.PLAY: _("That can’t be done during play."),
            Stage.DEBRIEF: _("Play has finished, and the debrief has begun."),
            Stage.ENDED: _("This session has ended."),
        }
        raise Refused(messages[stage], "wrong_stage")


def check_table(actor: Actor, snapshot: Snapshot) -> None:
    """What `visible_to` decides, from the snapshot alone, since a move has no time for a query."""
    if isinstance(actor, Staff) and snapshot.stage == Stage.ENDED:
        get_session(actor, snapshot.ref.session_id)  # a transfer writes nothing in a finished log
    elif isinstance(actor, Staff) and actor.pk != snapshot.facilitator_id:
        raise Http404
    if (
        isinstance(actor, Player | SharedScreen | Paired)
        and actor.session_id != snapshot.ref.session_id
    ):
        raise Http404
    if isinstance(actor, Paired) and actor.pairing_id not in snapshot.pairings:
        raise Http404
    if isinstance(actor, Player) and actor.device_id not in snapshot.devices:
        raise PermissionDenied(_("This device isn’t at that table. Ask your facilitator."))
