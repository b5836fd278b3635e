"""Answers that screening catches, and what a facilitator does about any answer."""

import zlib
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404

from debrief import kinds, withdrawing
from debrief.models import Answer, Debrief
from people.models import Staff
from sessions_app import auditing, fanout
from sessions_app.access import run_session
from sessions_app.actors import SYSTEM, Actor, Player
from sessions_app.concerns import care, checks, intake
from sessions_app.concerns.care import Care
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Concern, Mode, Session
from sessions_app.screening import Finding

OVERLAP = 12  # characters in a row


def screen(actor: Actor, session: Session, answer: Answer) -> None:
    """Marks an answer that is about to be saved."""
    finding, text = _check(session, answer, answer.values), checks.joined(answer.values)
    was_caught, answer.caught = answer.caught, ""
    raised = list(session.concerns.filter(answer=answer.pk)) if finding or was_caught else []
    cleared = [each.cleared for each in raised if each.cleared and each.cleared in text]
    if finding:
        # Words that were let through can't hide it again, but what is added may make them real.
        fresh = _check(session, answer, [text.replace(cleared[0], " ")]) if cleared else finding
        answer.caught = fresh.kind if fresh else ""
        if fresh or finding.kind == "safety":
            again = bool(fresh and not was_caught)
            _raise_about(actor, session, answer, fresh or finding, text, again=again)
        return
    key = _key(answer, _writers(actor, session, answer)) if raised else ""
    for concern in (each for each in raised if each.key == key):  # not a tablemate's
        if (
            concern.kind == Concern.Kind.SAFETY
            and not cleared
            and _overlaps(text, concern.versions)
        ):
            answer.caught = concern.kind  # what is left of it, half deleted, is no less private
        if answer.caught or text.startswith(tuple(concern.versions[-1:])):
            _add_quietly(concern, text)


def _overlaps(text: str, versions: Sequence[str]) -> bool:
    pieces = (text[at : at + OVERLAP] for at in range(max(len(text) - OVERLAP, 0) + 1))
    return any(piece and piece in version for piece in pieces for version in versions)


def _add_quietly(concern: Concern, text: str) -> None:
    """So that its reader sees how the words went on, with no second alarm."""
    versions = intake.with_version(concern.versions, text)
    if versions != concern.versions and len(versions) <= intake.MOST_VERSIONS:
        concern.versions, concern.revision = versions, concern.revision + 1
        concern.save(update_fields=["versions", "revision"])


def check_refused(
    actor: Actor, session: Session, answer: Answer, values: Sequence[str]
) -> Care | None:
    """An answer may come too late or run too long, and still hold words that mean something."""
    finding = _check(session, answer, values)
    if finding is None or finding.kind != "safety":
        return None
    _raise_about(actor, session, answer, finding, checks.joined(values))
    return care.for_writer(actor, session.pk, finding.kind)


def care_for(actor: Actor, session_id: UUID, answer: Answer) -> Care | None:
    return care.for_writer(actor, session_id, answer.caught) if answer.caught else None


@transaction.atomic
def hide_answer(actor: Actor, session_id: UUID, answer_id: UUID) -> None:
    """Its writer keeps it, and it leaves every other screen, the reports and notes."""
    session, answer = _get(actor, session_id, answer_id)
    if not answer.hidden:
        _set(actor, session, answer, hidden=True, caught=answer.caught)
        session.concerns.filter(answer=answer_id).update(cleared="")
        Debrief.objects.filter(session=session, projected__answer=str(answer_id)).update(
            projected=None
        )
        withdrawing.outdate([session_id])


@transaction.atomic
def show_answer(
    actor: Actor, session_id: UUID, answer_id: UUID, version: str | None = None
) -> None:
    """Brings back one that was hidden or caught. Any concern is still to be closed."""
    session, answer = _get(actor, session_id, answer_id)
    if answer.hidden or answer.caught:
        checks.check_unchanged(answer.values, version)
        _set(actor, session, answer, hidden=False, caught="")
        session.concerns.filter(answer=answer_id).update(cleared=checks.joined(answer.values))


@transaction.atomic
def flag(actor: Staff, session_id: UUID, answer_id: UUID) -> Concern:
    """For an answer that screening missed. It is hidden too."""
    hide_answer(actor, session_id, answer_id)
    session, answer = _get(actor, session_id, answer_id)
    finding, text = Finding("safety", "flagged"), checks.joined(answer.values)
    return _raise_about(actor, session, answer, finding, text, by=actor)


def mark_traced(concern: Concern) -> None:
    if concern.session and concern.answer:
        Answer.objects.filter(pk=concern.answer).update(traced=True)
        auditing.record_change(SYSTEM, concern.session)
        fanout.announce(concern.session.pk)


def _get(actor: Actor, session_id: UUID, answer_id: UUID) -> tuple[Session, Answer]:
    session = run_session(actor, session_id)
    return session, get_object_or_404(Answer, pk=answer_id, prompt__debrief__session=session)


def _set(actor: Actor, session: Session, answer: Answer, *, hidden: bool, caught: str) -> None:
    answer.hidden, answer.caught, answer.last_clean = hidden, caught, []
    answer.revision += answer.table_id is not None  # so that every tablemate's box follows
    answer.save()
    auditing.record_change(actor, session)
    fanout.announce(session.pk)


def _check(session: Session, answer: Answer, texts: Sequence[str]) -> Finding | None:
    if answer.prompt.kind in kinds.PICKED or not any(texts):
        return None
    return checks.check(_table_of(session, answer), texts)


def _table_of(session: Session, answer: Answer) -> Snapshot:
    table = answer.table or (answer.participant and answer.participant.table)
    return store.read(TableRef.of(table) if table else store.tables_of(session)[0])


def _writers(actor: Actor, session: Session, answer: Answer) -> list[int]:
    if answer.participant_id:
        return [answer.participant_id]
    if isinstance(actor, Player) and session.mode == Mode.EACH:
        return [actor.participant_id]
    return [person.pk for person in answer.table.members.all()] if answer.table else []


def _key(answer: Answer, writers: list[int]) -> str:
    """A table's answer may have several typists, and each one's words are their own concern."""
    whose = f"{writers[0] if len(writers) == 1 else ''}:{answer.table_id}:{answer.scribed:d}"
    asked = f":{zlib.crc32(answer.asked.encode()):x}" if answer.asked else ""  # to fit the column
    return f"answer:{answer.prompt_id}:{answer.sitting}:{whose}{asked}"


def _raise_about(
    actor: Actor, session: Session, answer: Answer, finding: Finding, text: str, **more: Any
) -> Concern:
    prompt, naming, who = answer.prompt, Concern.Naming.NAMED, _writers(actor, session, answer)
    if prompt.unnamed and answer.participant_id and not answer.traced:
        naming = Concern.Naming.UNNAMED if prompt.traceable else Concern.Naming.NEVER
    return intake.raise_concern(
        session,
        _key(answer, who),
        finding.kind,
        text,
        who,
        topic=finding.topic,
        naming=naming,
        table=answer.table.number if answer.table else None,
        prompt=prompt.pk,
        answer=answer.pk,
        **more,
    )
