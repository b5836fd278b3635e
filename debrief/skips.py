"""The words that a student can point to, to skip them or to say that they are a worry."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec import Struct

from debrief.models import Prompt
from debrief.moments import find_moments
from debrief.planning import debrief_of
from sessions_app import moderating
from sessions_app.access import check_facilitator, check_stage, check_table, get_session
from sessions_app.actors import Actor, anonymous
from sessions_app.content.personalising import texts_of
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Stage

RECENT = 8


class LineInView(Struct, frozen=True):
    line: int
    text: str
    hidden: bool = False


def lines_in_view(actor: Actor, ref: TableRef) -> list[LineInView]:
    """What this step of the debrief quotes, or else the latest that were typed, newest first."""
    session, table = get_session(actor, ref.session_id), store.read(ref)
    check_table(actor, table)
    lines = []
    if session.stage == Stage.DEBRIEF:
        debrief = debrief_of(session)
        lines = _quoted(table, debrief.prompts.filter(phase__position=debrief.current))
    if not lines:
        written = set(texts_of(table.lesson))
        showing = (line for line in reversed([*table.words]) if line not in table.hidden)
        lines = [line for line in showing if set(table.words[line].values()) - written][:RECENT]
    # An upset child skips first, and asks for help afterwards.
    gone = sorted(table.withheld - table.caught)[-1:]
    return [
        *(LineInView(line, _("The line that was last skipped or hidden"), True) for line in gone),
        *(LineInView(line, table.typed_at(line)) for line in lines),
    ]


@transaction.atomic
def skip_moments(actor: Actor, ref: TableRef, prompt_id: int | None = None) -> None:
    """Hides the words that this table is being asked about now, or that one prompt quotes."""
    session, table = get_session(actor, ref.session_id, lock=True), store.read(ref)
    check_table(actor, table)
    check_stage(session.stage, Stage.DEBRIEF)
    debrief = debrief_of(session)
    asked = debrief.prompts.filter(phase__position=debrief.current)
    if prompt_id is not None:
        check_facilitator(actor)
        asked = debrief.prompts.filter(pk=prompt_id)
    lines = _quoted(table, asked, spoken=True)
    moderating.conceal(anonymous(actor), ref, lines, skipped=prompt_id is None)


def _quoted(table: Snapshot, prompts: Iterable[Prompt], *, spoken: bool = False) -> list[int]:
    """With `spoken`, lines that were only said aloud too."""
    keys = {prompt.moments.get(str(table.ref.number)) for prompt in prompts}
    quoted = [quote for m in find_moments(table) if m.key in keys for quote in m.quotes]
    written = texts_of(table.lesson.scenario)  # a scene from the library is nobody's own words
    lines = {q.line for q in quoted if q.line and not (q.kind == "scene" and q.text in written)}
    return sorted(line for line in lines if spoken or line in table.words)
