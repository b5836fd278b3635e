"""A debrief as one actor may see it."""

from collections import defaultdict
from uuid import UUID

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from debrief.models import Answer, Prompt
from debrief.moments.shapes import Quote
from debrief.planning import debrief_of
from sessions_app.access import get_session
from sessions_app.actors import Actor, Player, SharedScreen
from sessions_app.models import Session


class AnswerView(Struct, frozen=True):
    participant: int | None
    name: str | None
    scribed: bool
    text: str
    revision: int


class PromptView(Struct, frozen=True):
    id: int
    table: int
    kind: str
    text: str
    quotes: list[Quote]
    suggestions: list[str]
    answers: list[AnswerView]

    @property
    def given(self) -> list[AnswerView]:
        return [answer for answer in self.answers if answer.text]


class PhaseView(Struct, frozen=True):
    position: int
    title: str
    seconds: int
    script: str
    follow_ups: list[str]
    prompts: list[PromptView]


class DebriefView(Struct, frozen=True):
    framework: str
    current: int
    furthest: int
    phases: list[PhaseView]


def read_debrief(actor: Actor, session_id: UUID) -> DebriefView:
    return narrowed(whole_debrief(get_session(actor, session_id)), actor)


def whole_debrief(session: Session) -> DebriefView:
    """Everything, unfiltered: pass it through `narrowed` before showing it."""
    debrief = debrief_of(session)
    answers = defaultdict(list)
    rows = Answer.objects.filter(prompt__phase__debrief=debrief).order_by(
        "participant__name", "scribed"
    )
    for prompt_id, *fields in rows.values_list(
        "prompt", "participant", "participant__name", "scribed", "text", "revision"
    ):
        answers[prompt_id].append(AnswerView(*fields))  # type: ignore[arg-type]
    prompts = defaultdict(list)
    for prompt in Prompt.objects.filter(phase__debrief=debrief).select_related("table"):
        quotes = msgspec.convert(prompt.quotes, list[Quote])
        prompts[prompt.phase_id].append(
            PromptView(
                prompt.pk,
                prompt.table.number,
                prompt.kind,
                prompt.text,
                quotes,
                prompt.suggestions,
                answers[prompt.pk],
            )
        )
    phases = [
        PhaseView(p.position, p.title, p.seconds, p.script, p.follow_ups, prompts[p.pk])
        for p in debrief.phases.all()
    ]
    return DebriefView(debrief.framework, debrief.current, debrief.furthest, phases)


def narrowed(whole: DebriefView, actor: Actor, table: int = 1) -> DebriefView:
    """Students get the prompts reached so far and their own answers, and no script."""
    if not isinstance(actor, Player | SharedScreen):
        return whole

    def own(prompt: PromptView) -> PromptView:
        answers = [
            answer
            for answer in prompt.answers
            if isinstance(actor, Player)
            and answer.participant == actor.participant_id
            and not answer.scribed
        ]
        return replace(prompt, answers=answers)

    phases = [
        PhaseView(
            phase.position,
            phase.title,
            phase.seconds,
            script="",
            follow_ups=[],
            prompts=[
                own(prompt)
                for prompt in phase.prompts
                if phase.position <= whole.furthest and prompt.table == table
            ],
        )
        for phase in whole.phases
    ]
    return replace(whole, phases=phases)
