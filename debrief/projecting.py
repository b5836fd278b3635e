"""The one thing from the debrief that the facilitator has put on the projector."""

from uuid import UUID

import msgspec
from django.db import transaction
from django.http import Http404

from debrief.kinds import Kind
from debrief.models import Debrief
from debrief.reading import whole_debrief
from debrief.views import Projection
from sessions_app import fanout
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.models import Stage


@transaction.atomic
def project(
    actor: Actor,
    session_id: UUID,
    prompt_id: int | None,
    *,
    table: int | None = None,
    answer: UUID | None = None,
    named: bool = False,
) -> None:
    """An answer, or else a table's moment, or else the prompt's tally. No prompt clears it."""
    whole = whole_debrief(run_session(actor, session_id, Stage.DEBRIEF))
    projection = None
    if prompt_id is not None:
        prompt = whole.prompt(prompt_id)
        projection = Projection(prompt_id, table)
        if answer:
            chosen = next((each for each in prompt.given if each.id == answer), None)
            if chosen is None or prompt.kind == Kind.COMFORT:
                raise Http404
            # A copy, so that its writer cannot change what the room is looking at.
            name = chosen.author if named and not chosen.unnamed else ""
            scene = prompt.asking(chosen.asked).table if prompt.kind == Kind.RETAKE else None
            projection = Projection(
                prompt_id, scene or None, answer, tuple(chosen.values), name, chosen.asked
            )
    Debrief.objects.filter(session=session_id).update(projected=msgspec.to_builtins(projection))
    fanout.announce(session_id)
