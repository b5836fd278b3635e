"""Start play, as the lobby shows it."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from sessions_app import attendance, stages
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.models import Stage


@transaction.atomic
def start(
    actor: Actor, session_id: UUID, roles: Collection[str], absent: Collection[int] | None
) -> None:
    """With `absent`, it takes attendance first. Nobody else changes table."""
    session = run_session(actor, session_id, Stage.OPEN)
    if absent is not None:
        # Absences first, so that whoever has turned up goes where there is now room.
        for person in session.participants.order_by("absent", "pk"):
            if person.absent != (person.pk in absent):
                attendance.mark(actor, session_id, person.pk, "here" if person.absent else "absent")
    stages.start_play(actor, session_id, roles)
