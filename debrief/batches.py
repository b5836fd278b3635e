"""Unnamed answers that ending a session shows are closed as a batch, at that moment.

By the time of a resume, a writer may have been traced or erased, and they would look unread.
"""

from typing import Any

from django.db.models import Max

from debrief import unnamed
from debrief.models import Prompt
from debrief.reading import responses
from sessions_app.models import Session


def close(session: Session, **_signal: Any) -> None:
    prompts = Prompt.objects.filter(debrief__session=session, unnamed=True, collected=False)
    written = responses(session).written if prompts else []
    for prompt in prompts:
        rows = [row for row in written if row.prompt == prompt.pk and row.unnamed]
        if shown := [row.id for row in unnamed.coming_in(rows)]:
            prompt.answers.filter(pk__in=shown).update(batch=latest(prompt) + 1)


def latest(prompt: Prompt) -> int:
    return int(prompt.answers.aggregate(latest=Max("batch", default=0))["latest"])
