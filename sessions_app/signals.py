"""Whether a session is calling for its facilitator. No answer here has a name or words in it."""

from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet, UUIDField

from people.prepared import prepared
from sessions_app.actors import Actor
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import LIVE, Concern, Device, Participant, Session
from sessions_app.models.concern import WAITS_FOR_OWNER
from sessions_app.progress import progress_of_all


def concerns_waiting(session_id: UUID) -> int:
    return len(_concerns(session_id))


def calling(actor: Actor, besides: UUID | None = None) -> UUID | None:
    """One of their sessions where a table has signalled, or a student is out or waiting."""
    theirs = Session.objects.visible_to(actor).filter(stage__in=LIVE)
    live = (theirs.exclude(pk=besides) if besides else theirs).values("pk")
    for session_id, progress in progress_of_all(live).items():
        tables = (store.up_to(TableRef(session_id, n), line) for n, line in progress.lines.items())
        if any(table.signals for table in tables):
            return session_id
    in_need = Q(stepped_out=True) | Q(devices__status=Device.Status.WAITING)
    people = Participant.objects.filter(in_need, session__in=live)
    return people.values_list("session", flat=True).first()


@prepared(UUIDField)
def _concerns(session_id: UUID) -> QuerySet[Any, Any]:
    return (
        Concern.objects.filter(WAITS_FOR_OWNER, session=session_id).order_by().values_list("kind")
    )
