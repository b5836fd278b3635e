"""A debrief as one actor may see it."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from django.db.models import F, QuerySet, UUIDField
from django.db.models.functions import Coalesce
from msgspec.structs import replace

from debrief import following_up, kinds
from debrief.models import Answer, Phase, Prompt
from debrief.moments import find_moments
from debrief.moments.shapes import Moment
from debrief.planning import debrief_of, fitting
from debrief.tallying import tallied
from debrief.views import (
    AnswerView,
    Asking,
    DebriefView,
    LastTry,
    PhaseView,
    Projection,
    PromptView,
)
from people.models import Action
from people.prepared import prepared
from sessions_app import auditing
from sessions_app.access import get_session, is_facilitator
from sessions_app.actors import Actor, Player
from sessions_app.log import store
from sessions_app.models import Session

MOST_OTHERS = 12


class Written(NamedTuple):
    prompt: int
    id: UUID
    values: list[str]
    participant: int | None
    name: str | None
    table: int | None  # the one that wrote it, or else its writer's
    scribed: bool
    revision: int
    sitting: int


class Responses(NamedTuple):
    """Everything that has been written, unfiltered."""

    written: list[Written]
    hands: dict[int, list[int]]
    ready: set[tuple[int, int]]  # a phase's position, and a participant


def read_debrief(actor: Actor, session_id: UUID) -> DebriefView:
    session = get_session(actor, session_id)
    if is_facilitator(actor):
        auditing.record(actor, Action.SESSION_READ, session)
        return whole_debrief(session)
    me = actor.participant_id if isinstance(actor, Player) else None
    table = session.tables.filter(members=me).values_list("number", flat=True).first()
    return for_student(outline(session), responses(session), me, table or 1)


def whole_debrief(session: Session) -> DebriefView:
    return for_facilitator(outline(session), responses(session))


def outline(session: Session) -> DebriefView:
    """The phases and prompts, with every table's moments and nobody's answers."""
    debrief, refs = debrief_of(session), store.tables_of(session)
    found = {ref.number: find_moments(store.read(ref)) for ref in refs if debrief.begun}
    prompts = defaultdict(list)
    for p in debrief.prompts.all():
        askings = [_asking(p, table, moments) for table, moments in found.items() if p.wordings]
        collected = p.collected or not session.is_live
        prompts[p.phase_id].append(
            PromptView(p.pk, p.kind, p.text, p.choices, p.skill, p.unnamed, collected, askings)
        )
    tries = {} if debrief.begun else following_up.last_tries(session)
    return DebriefView(
        framework=debrief.framework,
        mode=debrief.mode,
        current=debrief.current,
        recapping=debrief.recapping,
        sitting=debrief.sitting,
        lobby=prompts[None],
        phases=[
            PhaseView(
                p.position, p.title, p.seconds, p.reached, p.script, p.follow_ups, prompts[p.pk]
            )
            for p in debrief.phases.all()
        ],
        last_tries=[LastTry(*each) for each in tries.items()],
        redirect=debrief.redirect,
        projected=msgspec.convert(debrief.projected, Projection | None),
    )


def responses(session: Session) -> Responses:
    return Responses(
        [Written(*row) for row in _written(session.pk)],
        dict(_hands(session.pk)),
        {(position, person) for position, person in _ready(session.pk)},
    )


@prepared(UUIDField)
def _written(session_id: UUID) -> QuerySet[Any, Any]:
    whose = (F(field).asc(nulls_first=True) for field in ("table__number", "participant__name"))
    order: tuple[Any, ...] = (*whose, "-scribed", "sitting")
    return Answer.objects.filter(prompt__debrief__session=session_id).order_by(*order).values_list(
        "prompt", "id", "values", "participant", "participant__name",
        Coalesce("table__number", "participant__table__number"), "scribed", "revision", "sitting",
    )  # fmt: skip


@prepared(UUIDField)
def _hands(session_id: UUID) -> QuerySet[Any, Any]:
    return Prompt.objects.filter(debrief__session=session_id).values_list("pk", "hands")


@prepared(UUIDField)
def _ready(session_id: UUID) -> QuerySet[Any, Any]:
    ready = Phase.objects.filter(debrief__session=session_id, ready__isnull=False)
    return ready.values_list("position", "ready")


def for_facilitator(outline: DebriefView, responses: Responses) -> DebriefView:
    by_prompt = defaultdict(list)
    for row in responses.written:
        by_prompt[row.prompt].append(row)

    def filled(prompt: PromptView) -> PromptView:
        rows = by_prompt[prompt.id]
        secret = [row for row in rows if prompt.unnamed and row.participant and not row.scribed]
        shown = [row for row in rows if row not in secret]
        answers = [_answer(prompt, row) for row in shown]
        if prompt.collected:
            shown += secret
            unnamed = (_answer(prompt, row) for row in secret if row.values)
            answers += sorted(
                (AnswerView(each.id, each.values, each.text, unnamed=True) for each in unnamed),
                key=lambda answer: (answer.text, answer.id),
            )
        prompt = replace(prompt, answers=answers, hands=responses.hands[prompt.id])
        return tallied(replace(prompt, count=len(_one_each(rows))), _one_each(shown))

    return _refilled(outline, filled, responses.ready)


def for_student(
    outline: DebriefView, responses: Responses, participant: int | None, table: int
) -> DebriefView:
    """The prompts reached so far, as their table has them, with their own and its answers."""
    mine = [
        row
        for row in responses.written
        if not row.scribed
        and row.sitting == outline.sitting
        and (row.participant == participant if row.participant else row.table == table)
    ]

    def filled(prompt: PromptView) -> PromptView:
        askings = [replace(each, others=()) for each in prompt.askings if each.table == table]
        answers = [_answer(prompt, row) for row in mine if row.prompt == prompt.id]
        return replace(prompt, askings=askings, answers=answers)

    phases = [
        replace(phase, script="", follow_ups=[], prompts=phase.prompts if phase.reached else [])
        for phase in outline.phases
    ]
    tries = [each for each in outline.last_tries if each.participant in (participant, None)]
    narrowed = replace(outline, phases=phases, last_tries=tries, redirect="", projected=None)
    return _refilled(narrowed, filled, {each for each in responses.ready if each[1] == participant})


def _refilled(
    view: DebriefView, fill: Callable[[PromptView], PromptView], ready: set[tuple[int, int]]
) -> DebriefView:
    phases = [
        replace(
            phase,
            prompts=[*map(fill, phase.prompts)],
            ready=sorted(person for position, person in ready if position == phase.position),
        )
        for phase in view.phases
    ]
    return replace(view, lobby=[*map(fill, view.lobby)], phases=phases)


def _one_each(rows: Sequence[Written]) -> list[list[str]]:
    """Someone who answered twice, or was scribed for too, counts once: by their own last word."""
    latest = {(row.participant, row.table): row.values for row in rows if row.values}
    return list(latest.values())


def _answer(prompt: PromptView, row: Written) -> AnswerView:
    text = kinds.as_text(prompt.kind, prompt.choices, row.values)
    return AnswerView(
        row.id, row.values, text, row.participant, row.name, row.table, row.scribed,
        revision=row.revision,
    )  # fmt: skip


def _asking(prompt: Prompt, table: int, moments: Sequence[Moment]) -> Asking:
    candidates = {moment.key: moment for moment in fitting(prompt, moments)}
    keys = list(candidates)
    moment = candidates.get(prompt.moments.get(str(table)))
    if moment is None:
        return Asking(table, prompt.text, others=tuple(keys[:MOST_OTHERS]))
    wording, at = dict(prompt.wordings)[moment.kind], keys.index(moment.key)
    text = re.sub(r"{(\w+)}", lambda found: moment.facts.get(found[1], found[0]), wording)
    others = tuple((keys[at + 1 :] + keys[:at])[:MOST_OTHERS])
    return Asking(table, " ".join(text.split()), moment.key, moment.quotes, others)
