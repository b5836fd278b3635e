"""Answers that screening catches, and what a facilitator does about any answer."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404

from debrief import kinds, withdrawing
from debrief.models import Answer, Debrief
from people.models import Staff
from sessions_app import auditing, fanout
from sessions_app.access import run_session
from sessions_app.actors import Actor, Player
from sessions_app.concerns import care, checks, intake
from sessions_app.concerns.care import Care
from sessions_app.log import store
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Concern, Mode, Session
from sessions_app.screening import Finding


def screen(actor: Actor, session: Session, answer: Answer) -> None:
    """Marks an answer that is about to be saved. Each version is judged by itself."""
    finding, text = _check(session, answer, answer.values), checks.joined(answer.values)
    concern = _concern_of(session, answer) if finding or answer.caught else None
    if finding and concern and concern.cleared:  # only what is new since then can catch it again
        rest = text
        for version in concern.versions:
            rest = rest.replace(version, " ")
        finding = _check(session, answer, [rest])
    answer.caught = finding.kind if finding else ""
    if finding:
        _raise_about(actor, session, answer, finding, text)
    elif concern and text.startswith(tuple(concern.versions[-1:])):
        # It was caught half typed, so its reader should see how it went on.
        concern.versions = intake.with_version(concern.versions, text)
        concern.save(update_fields=["versions"])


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
    """Its writer keeps it, and it leaves every other screen, the reports and draft notes."""
    session, answer = _get(actor, session_id, answer_id)
    if not answer.hidden:
        _set(actor, session, answer, hidden=True, caught=answer.caught)
        Debrief.objects.filter(session=session, projected__answer=str(answer_id)).update(
            projected=None
        )
        withdrawing.outdate([session_id])


@transaction.atomic
def show_answer(actor: Actor, session_id: UUID, answer_id: UUID) -> None:
    """Brings back one that was hidden or caught. Any concern is still to be closed."""
    session, answer = _get(actor, session_id, answer_id)
    if answer.hidden or answer.caught:
        _set(actor, session, answer, hidden=False, caught="")
        session.concerns.filter(key=_key(answer)).update(cleared=True)


@transaction.atomic
def flag(actor: Staff, session_id: UUID, answer_id: UUID) -> Concern:
    """For an answer that screening missed. It is hidden too."""
    hide_answer(actor, session_id, answer_id)
    session, answer = _get(actor, session_id, answer_id)
    finding, text = Finding("safety", "flagged"), checks.joined(answer.values)
    return _raise_about(actor, session, answer, finding, text, by=actor)


def _get(actor: Actor, session_id: UUID, answer_id: UUID) -> tuple[Session, Answer]:
    session = run_session(actor, session_id)
    return session, get_object_or_404(Answer, pk=answer_id, prompt__debrief__session=session)


def _set(actor: Actor, session: Session, answer: Answer, *, hidden: bool, caught: str) -> None:
    answer.hidden, answer.caught = hidden, caught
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


def _key(answer: Answer) -> str:
    whose = f"{answer.participant_id}:{answer.table_id}:{answer.scribed:d}:{answer.sitting}"
    return f"answer:{answer.prompt_id}:{whose}"


def _concern_of(session: Session, answer: Answer) -> Concern | None:
    return session.concerns.filter(key=_key(answer)).first()


def _raise_about(
    actor: Actor,
    session: Session,
    answer: Answer,
    finding: Finding,
    text: str,
    by: Staff | None = None,
) -> Concern:
    prompt, naming, who = answer.prompt, Concern.Naming.NAMED, []
    if answer.participant_id:
        who = [answer.participant_id]
        if prompt.unnamed:
            naming = Concern.Naming.UNNAMED if prompt.traceable else Concern.Naming.NEVER
    elif isinstance(actor, Player) and session.mode == Mode.EACH:
        who = [actor.participant_id]
    elif answer.table:
        who = [person.pk for person in answer.table.members.all()]
    return intake.raise_concern(
        session,
        _key(answer),
        finding.kind,
        text,
        who,
        by=by,
        topic=finding.topic,
        naming=naming,
        table=answer.table.number if answer.table else None,
        prompt=prompt.pk,
        answer=answer.pk,
    )
