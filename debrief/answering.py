from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from debrief.models import Answer, Phase, Prompt
from debrief.planning import debrief_of
from people.refusals import Refused
from people.text import clean_text
from sessions_app import fanout
from sessions_app.access import check_facilitator, get_session
from sessions_app.actors import Actor, Player
from sessions_app.models import Session

ANSWER_LIMIT = 2_000


@transaction.atomic
def save_answer(
    actor: Actor,
    session_id: UUID,
    prompt_id: int,
    text: str,
    *,
    participant_id: int | None = None,
    revision: int | None = None,
) -> Answer:
    """A student answers for themselves; a facilitator scribes for one, or for the whole group.

    Any phase reached so far stays open, so an answer typed as the group moves on is not lost.
    `revision` is the one that the writer last saw; if the answer has moved on, it is kept.
    """
    session = get_session(actor, session_id, lock=True)
    debrief = debrief_of(session)
    prompts = Prompt.objects.filter(phase__debrief=debrief, phase__position__lte=debrief.furthest)
    prompt = get_object_or_404(prompts.exclude(kind=Prompt.Kind.ALOUD), pk=prompt_id)
    if isinstance(actor, Player) and participant_id in (None, actor.participant_id):
        participant_id = actor.participant_id
    else:
        check_facilitator(actor)
    participant = None
    if participant_id is not None:
        participant = get_object_or_404(session.participants, pk=participant_id)
    text = clean_text(text, ANSWER_LIMIT)
    answer, _created = prompt.answers.get_or_create(
        participant=participant, scribed=not isinstance(actor, Player)
    )
    if answer.text == text:
        return answer
    if revision not in (None, answer.revision):
        message = _("This was changed in another tab, and that version was kept. Reload to see it.")
        raise Refused(message, "stale")
    answer.text, answer.revision = text, answer.revision + 1
    answer.save()
    fanout.announce(session_id)
    return answer


def answer_for_practice(session: Session, phase: Phase) -> None:
    players = list(session.participants.filter(devices=None, absent=False))
    for prompt in phase.prompts.all():
        for player, text in zip(players, prompt.samples, strict=False):
            prompt.answers.get_or_create(participant=player, scribed=False, defaults={"text": text})
