"""What students do in a debrief, and what a facilitator writes down for them."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from debrief import asking, batches, concerns, kinds
from debrief.kinds import Kind
from debrief.models import Answer, Debrief, Prompt
from debrief.planning import debrief_of
from debrief.views import PLAIN, parts_of
from people.groups import GROUP_LIMIT
from people.refusals import Invalid, Refused
from people.text import clean_text
from sessions_app import auditing, fanout
from sessions_app.access import check_facilitator, get_session
from sessions_app.actors import Actor, Player
from sessions_app.meetings import running
from sessions_app.models import Mode, Participant, Session, Table

ANSWER_LIMIT = 2_000


def save_answer(
    actor: Actor,
    session_id: UUID,
    prompt_id: int,
    values: Sequence[str],
    *,
    participant_id: int | None = None,
    for_table: bool = False,
    revision: int | None = None,
    asked: str | None = None,
) -> Answer:
    """A student answers for themselves or their table; a facilitator scribes for one, or the room.

    Any phase reached so far stays open, so an answer typed as the group moves on is not lost.
    `revision` is the one that the writer last saw; if the answer has moved on, it is kept.
    `asked` is the key of the asking that they saw, and is their table's present one by default.
    """
    find = partial(_answer_of, actor, session_id, prompt_id, participant_id, for_table, asked)
    found = None
    try:
        with transaction.atomic():
            found = find()
            if asked not in (None, found[1].asked):
                raise Refused(_("That question isn’t one of your table’s any more."), "moved")
            return _save(actor, *found, values, revision)
    except Refused as refusal:
        if found:
            with transaction.atomic():
                refusal.care = concerns.check_refused(actor, *find(), values)
        raise


def _answer_of(
    actor: Actor,
    session_id: UUID,
    prompt_id: int,
    participant_id: int | None,
    for_table: bool,
    asked: str | None,
) -> tuple[Session, Answer]:
    """It locks the session. The answer is unsaved if it is their first."""
    session = get_session(actor, session_id, lock=True)
    debrief = debrief_of(session)
    prompt = _open_prompt(debrief, prompt_id)
    whose: dict[str, Any] = {"participant": None, "table": None, "scribed": False}
    if isinstance(actor, Player) and participant_id in (None, actor.participant_id):
        person = session.participants.select_related("table").get(pk=actor.participant_id)
        whose |= {"table": person.table} if for_table else {"participant": person}
        whose["sitting"] = debrief.sitting
    else:
        check_facilitator(actor)
        whose["scribed"] = True
        if participant_id is not None:
            whose["participant"] = get_object_or_404(session.participants, pk=participant_id)
    whose["asked"] = _asked(session, prompt, whose["participant"], whose["table"], asked)
    answer = next(iter(prompt.answers.filter(**whose)), None) or Answer(prompt=prompt)
    for field, value in whose.items():  # the rows in hand, to save reading them again
        setattr(answer, field, value)
    return session, answer


def _asked(
    session: Session,
    prompt: Prompt,
    person: Participant | None,
    table: Table | None,
    seen: str | None,
) -> str:
    """`seen`, if this writer may have been asked that, and otherwise what they are asked now."""
    table = person.table if person else table
    number = table.number if table else asking.room_table(prompt)
    if seen == PLAIN:
        return seen
    if seen in asking.every_key(prompt):
        where = parts_of(seen)[0]
        if where == number or (person and any(spell[0] == where for spell in person.spells())):
            return seen
    return asking.current_key(prompt, session.pk, number)


def _save(
    actor: Actor, session: Session, answer: Answer, typed: Sequence[str], revision: int | None
) -> Answer:
    prompt, own = answer.prompt, answer.participant and not answer.scribed
    if prompt.unnamed and own and (prompt.collected or not session.is_live):
        raise Refused(_("These answers have been collected, so it can’t be changed."), "closed")
    values = _cleaned(prompt, typed)
    if answer.values == values:
        if answer._state.adding:  # a blank that was chosen is part of the record
            answer.save()
        return answer
    if revision not in (None, answer.revision):
        raise Refused(_overtaken(answer), "stale")
    if prompt.unnamed and answer._state.adding and not session.is_live:
        answer.batch = batches.latest(prompt)  # scribed afterwards, it joins those on show
    shown = answer.last_clean if answer.caught else answer.values
    answer.values, answer.revision = values, answer.revision + 1
    answer.saved_in = running.latest(session).number if prompt.debrief.sitting else 0
    concerns.screen(actor, session, answer)
    answer.last_clean = shown if answer.caught and answer.table else []
    answer.save()
    auditing.record_change(actor, session)
    if not (session.is_live or answer.scribed):
        Session.objects.filter(pk=session.pk).update(words_unread=True)
    fanout.announce(session.pk, answer.table.number if answer.table else None, answers=True)
    return answer


def _overtaken(answer: Answer) -> str:
    if answer.table:
        return _("Your table’s answer changed while you were typing, so yours wasn’t added.")
    return _("This was changed on another screen, and that version was kept. Reload to see it.")


@transaction.atomic
def save_hands(
    actor: Actor, session_id: UUID, prompt_id: int, counts: Sequence[int], asked: str | None = None
) -> None:
    """A show of hands for each option. It is added to any answers from devices.

    `asked` is the key of the asking that it answers, and is the room's present one by default.
    """
    session = get_session(actor, session_id, lock=True)
    check_facilitator(actor)
    prompt = _open_prompt(debrief_of(session), prompt_id)
    wanted = len(kinds.options(prompt.kind, prompt.choices)) if prompt.kind in kinds.TALLIED else -1
    if len(counts) != wanted or not all(0 <= count <= GROUP_LIMIT for count in counts):
        raise Invalid(_("Give a count from 0 to %d for each option.") % GROUP_LIMIT, "counts")
    key = _asked(session, prompt, None, None, asked)
    if asked not in (None, key):
        raise Refused(_("The room wasn’t asked that question."), "moved")
    prompt.hands = [*(each for each in prompt.hands if each[0] != key), [key, list(counts)]]
    prompt.save(update_fields=["hands"])
    auditing.record_change(actor, session)
    fanout.announce(session_id, answers=True)


@transaction.atomic
def set_ready(actor: Player, session_id: UUID, position: int | None, ready: bool) -> None:
    """Having answered and having passed look alike. A shared device speaks for its table."""
    session = get_session(actor, session_id, lock=True)
    debrief = debrief_of(session)
    position = debrief.current if position is None else position
    phase = get_object_or_404(debrief.phases, position=position, reached=True)
    people = session.participants.filter(pk=actor.participant_id)
    if session.mode == Mode.TABLE:
        people = session.participants.filter(table__in=people.values("table"))
    (phase.ready.add if ready else phase.ready.remove)(*people)
    fanout.announce(session_id, answers=True)


def answer_for_practice(session: Session, prompts: Iterable[Prompt]) -> None:
    players = list(session.participants.filter(devices=None, absent=False))
    for prompt in prompts:
        for player, sample in zip(players, prompt.samples, strict=False):
            asked = _asked(session, prompt, player, None, None)
            values = {"values": sample.split("|"), "revision": 1, "asked": asked}
            prompt.answers.get_or_create(participant=player, scribed=False, defaults=values)


def _open_prompt(debrief: Debrief, prompt_id: int) -> Prompt:
    asked = debrief.prompts.filter(Q(phase=None) | Q(phase__reached=True))
    return get_object_or_404(asked.exclude(kind=Kind.ALOUD), pk=prompt_id)


def _cleaned(prompt: Prompt, typed: Sequence[str]) -> list[str]:
    options = kinds.options(prompt.kind, prompt.choices)
    most = len(options) if prompt.kind in (*kinds.IN_PARTS, Kind.TRAPS) else 1
    if len(typed) > most:
        raise Invalid(_("That is more than this question takes."), "values")
    values = [clean_text(text, ANSWER_LIMIT, "values") for text in typed]
    if prompt.kind not in kinds.PICKED:
        return values if any(values) else []
    if set(values) - {*options, ""}:
        raise Invalid(_("Choose from the listed options."), "values")
    return [option for option in options if option in values]
