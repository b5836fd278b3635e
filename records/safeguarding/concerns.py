"""Reading concerns. Only a concern's own page, and the API, give its words or its student."""

from collections.abc import Collection
from contextlib import suppress
from typing import Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.http import Http404
from django.shortcuts import get_object_or_404
from msgspec import Struct

from debrief.asking import room_table, with_questions
from debrief.models import Answer, Prompt
from people import audit
from people.models import Action, Role, Staff
from records.safeguarding import escalation
from sessions_app.access import lock_session
from sessions_app.actors import Paired
from sessions_app.concerns import checks, intake
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Concern, ConcernStep
from sessions_app.models.concern import WAITS_FOR_OWNER

Reader = Staff | Paired
# "gone" is for words that are nowhere but in the concern: deleted, reworded, undone or never sent.
Whereabouts = Literal["withheld", "showing", "gone"]


class Context(Struct, frozen=True):
    words: Whereabouts
    part: str = ""
    scene: str = ""
    question: str = ""


def concerns_of(actor: Reader) -> QuerySet[Concern]:
    """Open ones first, and of those the ones where someone may need help."""
    escalation.catch_up(actor)
    found = Concern.objects.visible_to(actor).select_related("session__group", "owner")
    return found.order_by(
        Case(When(closed_at=None, then=0), default=1),
        Case(When(kind=Concern.Kind.UNKIND, closed_at=None, then=1), default=0),
        *Concern._meta.ordering or (),
    )


def waiting_for(actor: Reader) -> QuerySet[Concern]:
    if isinstance(actor, Paired):
        return concerns_of(actor).filter(WAITS_FOR_OWNER)
    return concerns_of(actor) & Concern.objects.waiting_for(actor)


def record_reading(actor: Staff, listed: Collection[Concern]) -> None:
    """For a list with the words in it. That doesn't count as read, so it stops no escalation."""
    if listed:
        students = [student.pk for concern in listed for student in concern.authors]
        audit.record(actor, Action.CONCERN_READ, None, students, sealed=True)


@transaction.atomic
def read(actor: Reader, concern_id: UUID) -> Concern:
    concern, staff = locked(actor, concern_id)
    unread = is_owner(actor, concern) and concern.unread_since is not None
    if unread:
        concern.unread_since = None
        concern.save(update_fields=["unread_since"])
    if unread or not concern.steps.filter(staff=staff).exists():
        concern.steps.create(staff=staff, action=ConcernStep.Action.READ)
    intake.record(staff, Action.CONCERN_READ, concern)
    return concern


def locked(actor: Reader, concern_id: UUID) -> tuple[Concern, Staff]:
    """With whom to record as acting. Its session is locked first, as it is when words arrive."""
    found = get_object_or_404(Concern.objects.visible_to(actor), pk=concern_id)
    if found.session_id:
        lock_session(found.session_id)
    rows = Concern.objects.select_for_update(of=["self"]).select_related("session__group", "owner")
    concern = get_object_or_404(rows, pk=concern_id)
    return concern, actor if isinstance(actor, Staff) else concern.owner


def is_owner(actor: Reader, concern: Concern) -> bool:
    return isinstance(actor, Paired) or actor.pk == concern.owner_id


def is_lead(actor: Reader, concern: Concern) -> bool:
    """Never for their own, or a lead who passed one on would count as having received it."""
    holds = isinstance(actor, Staff) and actor.holds(Role.LEAD)
    return holds and concern.passed_at is not None and not is_owner(actor, concern)


def context_of(concern: Concern) -> Context:
    if concern.prompt:
        return _in_the_debrief(concern)
    if concern.session_id and concern.table and concern.line:
        with suppress(Http404):
            table = store.read(TableRef(concern.session_id, concern.table))
            return _in_play(concern, table, concern.line)
    return Context("gone")


def _in_play(concern: Concern, table: Snapshot, line: int) -> Context:
    entry = store.entry_at(table.table_id, line)
    part = table.lesson.names.get(entry.seat, "")
    scenes = [start for start in table.scene_lines if start < line]
    in_a_scene = scenes and line not in table.scene_lines and scenes[-1] not in table.hidden
    scene = table.typed_at(scenes[-1]) if in_a_scene else ""
    stands = table.has_words(line) and line not in table.erased
    if not (stands and (concern.quoted or _holds(concern, entry.words.values()))):
        return Context("gone", part, scene)
    return Context("withheld" if line in table.hidden else "showing", part, scene)


def _in_the_debrief(concern: Concern) -> Context:
    question = Prompt.objects.filter(pk=concern.prompt or 0, debrief__session=concern.session_id)
    asked = question.values_list("text", flat=True).first() or ""
    answers = Answer.objects.filter(pk=concern.answer) if concern.answer else Answer.objects.none()
    answer, as_asked = next(with_questions(answers), (None, ""))
    # A table's own wording would tell where an unnamed writer sits.
    if answer and (concern.naming == Concern.Naming.NAMED or room_table(answer.prompt)):
        asked = as_asked
    if answer is None or not _holds(concern, answer.values):
        return Context("gone", question=asked)
    return Context("withheld" if answer.hidden or answer.caught else "showing", question=asked)


def _holds(concern: Concern, texts: Collection[str]) -> bool:
    text = checks.joined(texts)
    return bool(text) and any(text in version or version in text for version in concern.versions)
