"""A debrief as one actor may see it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from django.db.models import BooleanField, ExpressionWrapper, F, QuerySet, UUIDField
from django.db.models.functions import Coalesce
from msgspec.structs import replace

from debrief import following_up, kinds, unnamed
from debrief.models import Answer, Phase, Prompt
from debrief.models.debrief import IS_UNNAMED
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
    unnamed: bool
    hidden: bool
    caught: str
    traced: bool
    last_clean: list[str]

    @property
    def known(self) -> bool:
        return self.scribed or self.traced

    @property
    def showing(self) -> bool:
        return not (self.hidden or self.caught)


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
        view = PromptView(p.pk, p.kind, p.text, p.choices, p.skill, p.unnamed, collected, askings)
        prompts[p.phase_id].append(replace(view, traceable=p.unnamed and p.traceable))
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
        ExpressionWrapper(IS_UNNAMED, BooleanField()), "hidden", "caught", "traced", "last_clean",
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
        shown = {row.id: view for row, view in readable(prompt, rows) if row.showing}
        count = len(_one_each(row for row in rows if row.showing or row.unnamed))
        hands = responses.hands[prompt.id]
        prompt = replace(prompt, answers=list(shown.values()), hands=hands, count=count)
        return tallied(prompt, _one_each(row for row in rows if row.id in shown))

    view = _refilled(outline, filled, responses.ready)
    phases = [replace(phase, ready=[]) if phase.unnamed else phase for phase in view.phases]
    return replace(view, phases=phases)


def readable(prompt: PromptView, rows: Sequence[Written]) -> list[tuple[Written, AnswerView]]:
    """One prompt's answers as a facilitator may know them, hidden or not."""
    named = [(row, _answer(prompt, row)) for row in rows if not row.unnamed]
    pool = unnamed.crowd([row for row in rows if row.unnamed]) if prompt.collected else []
    nameless = [
        (row, AnswerView(row.id, row.values, _answer(prompt, row).text, unnamed=True))
        for row in pool
    ]
    return named + sorted(nameless, key=lambda each: (each[1].text, each[1].id))


def scribed(phase: PhaseView, responses: Responses) -> dict[tuple[int, int | None], AnswerView]:
    """What the facilitator's own boxes hold, by prompt and participant, shown elsewhere or not."""
    prompts = {prompt.id: prompt for prompt in phase.prompts}
    return {
        (row.prompt, row.participant): _answer(prompts[row.prompt], row)
        for row in responses.written
        if row.scribed and row.prompt in prompts
    }


def for_student(
    outline: DebriefView, responses: Responses, participant: int | None, table: int
) -> DebriefView:
    """The prompts reached so far, as their table has them, with their own and its answers."""
    mine = [
        row if row.participant or row.showing else _for_tablemates(row)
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


def _for_tablemates(row: Written) -> Written:
    """As it was before it was caught, so that nobody can tell, or loses the table's work."""
    return row._replace(values=[] if row.hidden else row.last_clean, caught="")


def _refilled(
    view: DebriefView, fill: Callable[[PromptView], PromptView], ready: set[tuple[int, int]]
) -> DebriefView:
    phases = []
    for phase in view.phases:
        done = sorted(person for position, person in ready if position == phase.position)
        prompts = [*map(fill, phase.prompts)]
        phases.append(replace(phase, prompts=prompts, ready=done, ready_count=len(done)))
    return replace(view, lobby=[*map(fill, view.lobby)], phases=phases)


def _one_each(rows: Iterable[Written]) -> list[list[str]]:
    """Someone who answered twice, or was scribed for too, counts once: by their own last word."""
    latest = {(row.participant, row.table): row.values for row in rows if row.values}
    return list(latest.values())


def _answer(prompt: PromptView, row: Written) -> AnswerView:
    text = kinds.as_text(prompt.kind, prompt.choices, row.values)
    return AnswerView(
        row.id, row.values, text, row.participant, row.name, row.table, row.scribed,
        revision=row.revision, caught=row.caught,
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
