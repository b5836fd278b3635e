"""A debrief as one actor may see it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from django.db.models import BooleanField, ExpressionWrapper, F, QuerySet, UUIDField
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief import asking, following_up, kinds, unnamed
from debrief.models import Answer, Phase, Prompt
from debrief.models.debrief import IS_UNNAMED
from debrief.moments import every_moment, find_moments
from debrief.moments.shapes import Moment
from debrief.planning import debrief_of
from debrief.tallying import tallied
from debrief.views import (
    PLAIN,
    AnswerView,
    Asking,
    DebriefView,
    LastTry,
    PhaseView,
    Projection,
    PromptView,
    ShowOfHands,
    parts_of,
)
from people.models import Action
from people.prepared import prepared
from sessions_app import auditing
from sessions_app.access import get_session, is_facilitator
from sessions_app.actors import Actor, Player
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import Participant, Session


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
    asked: str
    batch: int
    meeting: int

    @property
    def known(self) -> bool:
        return self.scribed or self.traced

    @property
    def showing(self) -> bool:
        return not (self.hidden or self.caught)


class Responses(NamedTuple):
    """Everything that has been written, unfiltered."""

    written: list[Written]
    hands: dict[int, dict[str, list[int]]]  # by prompt, and then by asking
    ready: set[tuple[int, int]]  # a phase's position, and a participant
    students: int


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
    """The phases and prompts, with every asking that any table has had, and nobody's answers."""
    debrief, refs = debrief_of(session), store.tables_of(session)
    tables = {ref.number: store.read(ref) for ref in refs if debrief.begun}
    found = {number: find_moments(table) for number, table in tables.items()}
    prompts = defaultdict(list)
    for p in debrief.prompts.all():
        askings = [asking.current(p, *at_table) for at_table in found.items() if p.wordings]
        collected = p.collected or not session.is_live
        view = PromptView(p.pk, p.kind, p.text, p.choices, p.skill, p.unnamed, collected, askings)
        earlier = list(_earlier(p, askings, tables, found))
        view = replace(view, traceable=p.unnamed and p.traceable, earlier=earlier)
        prompts[p.phase_id].append(view)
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


def _earlier(
    prompt: Prompt, now: list[Asking], tables: dict[int, Snapshot], found: dict[int, list[Moment]]
) -> Iterator[Asking]:
    for key in asking.every_key(prompt):
        if not any(each.key == key for each in now):
            number = parts_of(key)[0]
            yield asking.recalled(prompt, key, found[number], every_moment(tables[number]))


def responses(session: Session) -> Responses:
    return Responses(
        [Written(*row) for row in _written(session.pk)],
        {prompt: dict(hands) for prompt, hands in _hands(session.pk)},
        {(position, person) for position, person in _ready(session.pk)},
        len(_students(session.pk)),
    )


@prepared(UUIDField)
def _written(session_id: UUID) -> QuerySet[Any, Any]:
    whose = (F(field).asc(nulls_first=True) for field in ("table__number", "participant__name"))
    order: tuple[Any, ...] = (*whose, "-scribed", "sitting", "asked")
    return Answer.objects.filter(prompt__debrief__session=session_id).order_by(*order).values_list(
        "prompt", "id", "values", "participant", "participant__name",
        Coalesce("table__number", "participant__table__number"), "scribed", "revision", "sitting",
        ExpressionWrapper(IS_UNNAMED, BooleanField()), "hidden", "caught", "traced", "last_clean",
        "asked", "batch", "saved_in",
    )  # fmt: skip


@prepared(UUIDField)
def _hands(session_id: UUID) -> QuerySet[Any, Any]:
    return Prompt.objects.filter(debrief__session=session_id).values_list("pk", "hands")


@prepared(UUIDField)
def _students(session_id: UUID) -> QuerySet[Any, Any]:
    return Participant.objects.filter(session=session_id).order_by().values_list("pk")


@prepared(UUIDField)
def _ready(session_id: UUID) -> QuerySet[Any, Any]:
    here = Participant.objects.here().filter(session=session_id)
    ready = Phase.objects.filter(debrief__session=session_id, ready__in=here)
    return ready.values_list("position", "ready")


def for_facilitator(outline: DebriefView, responses: Responses) -> DebriefView:
    by_prompt = defaultdict(list)
    for row in responses.written:
        by_prompt[row.prompt].append(row)

    def filled(prompt: PromptView) -> PromptView:
        rows = by_prompt[prompt.id]
        known = readable(prompt, rows)
        shown = {row.id: view for row, view in known if row.showing}
        now = {each.key for each in prompt.askings} | (set() if _alone(prompt) else {PLAIN})
        shows = _shows_of_hands(responses.hands[prompt.id], now)
        # A hidden unnamed one still counts, or hiding it would tell which question it answered.
        asked = {row.asked for row, _view in known if row.values and (row.showing or row.unnamed)}
        asked.update(each.asked for each in shows if each.charted)
        keys = asked.union(each.asked for each in shows) - now
        wordings = {each.text for each in (*prompt.askings, *map(prompt.asking, asked - now))}
        pool = [row for row in rows if row.unnamed and row.values]
        given = _counted((row for row in rows if row.showing or row.unnamed), now)
        charted = _counted((row for row in rows if row.id in shown), now)
        prompt = replace(
            prompt,
            answers=list(shown.values()),
            hands=next((each.counts for each in shows if each.charted), []),
            shows_of_hands=shows,
            count=len(given) - _repeats(given, responses.students),
            repeats=_repeats(charted, responses.students),
            earlier=[prompt.asking(key) for key in sorted(keys)],
            includes_earlier=bool(asked - now),
            common=wordings.pop() if len(wordings) == 1 else prompt.text,
            unshown=len(pool) - sum(row.unnamed for row, _view in known),
            collectable=not prompt.collected and bool(unnamed.coming_in(pool)),
        )
        return tallied(prompt, [row.values for row in charted])

    view = _refilled(outline, filled, responses.ready)
    phases = [replace(phase, ready=[]) if phase.unnamed else phase for phase in view.phases]
    return replace(view, phases=phases)


def _shows_of_hands(hands: dict[str, list[int]], now: Collection[str]) -> list[ShowOfHands]:
    """The chart has the one for the present question, or else the latest."""
    keys = sorted((key for key, counts in hands.items() if any(counts)), key=lambda key: key in now)
    return [ShowOfHands(key, hands[key], charted=key == keys[-1]) for key in keys]


def readable(prompt: PromptView, rows: Sequence[Written]) -> list[tuple[Written, AnswerView]]:
    """One prompt's answers as a facilitator may know them, hidden or not."""
    named = [(row, _answer(prompt, row)) for row in rows if not row.unnamed]
    batches = unnamed.shown([row for row in rows if row.unnamed], collected=prompt.collected)
    nameless = [each for batch in batches for each in _nameless(prompt, batch)]
    return named + sorted(nameless, key=lambda each: (each[1].text, each[1].id))


def _nameless(prompt: PromptView, batch: Sequence[Written]) -> Iterator[tuple[Written, AnswerView]]:
    """All are given the same question, or it would tell each one's table, or its time."""
    keys = {row.asked for row in batch}
    if not _alone(prompt):
        keys.update(each.key for each in prompt.askings)
    asked, *others = sorted(keys)
    question, *more = dict.fromkeys(prompt.asking(key).text for key in (asked, *others))
    if more:
        question = _("One of these: %s") % " / ".join([question, *more])
    for row in batch:
        text = kinds.as_text(prompt.kind, prompt.choices, row.values)
        view = AnswerView(row.id, row.values, text, unnamed=True, question=question)
        yield row, replace(view, asked=None if others else asked)


def _alone(prompt: PromptView) -> bool:
    """Whether there is one table, whose question is the whole room's."""
    return len(prompt.askings) == 1


def scribed(
    phase: PhaseView, responses: Responses
) -> dict[tuple[int, int | None], list[AnswerView]]:
    """What the facilitator's own boxes hold, by prompt and participant, shown elsewhere or not.

    The phase is the outline's, which has every asking.
    """
    prompts, found = {prompt.id: prompt for prompt in phase.prompts}, defaultdict(list)
    for row in responses.written:
        if row.scribed and row.prompt in prompts:
            found[row.prompt, row.participant].append(_answer(prompts[row.prompt], row))
    return dict(found)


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
        keys = sorted({each.asked or PLAIN for each in answers} - {prompt.at(table).key})
        earlier = [replace(prompt.asking(key), quotes=(), others=()) for key in keys]
        return replace(prompt, askings=askings, answers=answers, earlier=earlier)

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


def _counted(rows: Iterable[Written], now: Collection[str]) -> list[Written]:
    """Someone who answered twice, or was scribed for too, counts once: by their own last word.

    Every unnamed answer counts, since the one that was left out could be traced.
    """
    ordered = sorted(rows, key=lambda row: (not row.scribed, row.sitting, row.asked in now))
    latest = {
        row.id if row.unnamed else (row.participant, row.table): row
        for row in ordered
        if row.values
    }
    return list(latest.values())


def _repeats(counted: Sequence[Written], students: int) -> int:
    """How many more unnamed answers there are than writers, which doesn't say whose they are.

    Scribed ones are not matched with the rest, or scribing for someone would tell if they wrote.
    """
    writers = [(row.participant, row.scribed) for row in counted if row.unnamed]
    return len(writers) - min(len(set(writers)), students)


def _answer(prompt: PromptView, row: Written) -> AnswerView:
    text = kinds.as_text(prompt.kind, prompt.choices, row.values)
    asked = prompt.asking(row.asked)
    table = (asked.table or row.table) if row.participant else row.table  # they may have moved
    return AnswerView(
        row.id, row.values, text, row.participant, row.name, table, row.scribed,
        revision=row.revision, caught=row.caught, question=asked.text, asked=row.asked,
        meeting=row.meeting,
    )  # fmt: skip
