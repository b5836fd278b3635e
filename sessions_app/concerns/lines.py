"""Concerns about the words of a move."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.contract import Refusal
from people.models import Staff
from people.refusals import Invalid, Refused
from sessions_app import moderating
from sessions_app.access import check_stage, check_table, get_session, is_facilitator, run_session
from sessions_app.actors import SYSTEM, Actor, Player, anonymous
from sessions_app.concerns import care, checks, intake
from sessions_app.concerns.care import Care
from sessions_app.content.cards import check_ready_made, chosen_from_lists
from sessions_app.log import authors, store
from sessions_app.log.drafting import Draft, clean_words
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import Concern, ConcernStep, Entry, Mode, Session, Stage
from sessions_app.screening import Finding


def screened(actor: Actor, table: Snapshot, draft: Draft) -> Draft:
    finding = checks.check(table, draft.words.values()) if draft.words else None
    if finding is None:
        return draft
    return draft._replace(on_caught=partial(_caught, actor, table.ref, finding))


def care_for(actor: Actor, table: Snapshot, data: object) -> Care | None:
    """For the sender of a move that has been made, now or at an earlier try."""
    if not table.caught:
        return None
    move = table.game.parse(data)
    held = _entries(table.ref).filter(number__in=table.caught, seat=move.by)
    entry = held.filter(words=clean_words(move.words)).last()
    return _care_about(actor, table, entry) if entry else None


@contextmanager
def heard_even_if_refused(
    actor: Actor, ref: TableRef, typed: Callable[[Snapshot], tuple[str, Collection[str]]]
) -> Iterator[None]:
    """Words may come too late or run too long, and still mean something.

    `typed` gives their seat and their texts, and is called only after a refusal.
    """
    try:
        yield
    except (Refused, PermissionDenied) as refusal:
        care_word = None
        with suppress(Refusal, Http404), transaction.atomic():
            session, table = get_session(actor, ref.session_id, lock=True), store.read(ref)
            care_word = _raise_unsent(actor, session, table, *typed(table))
        if care_word is None:
            raise
        told = refusal if isinstance(refusal, Refused) else Refused(str(refusal), "not_yours")
        told.care = care_word
        raise told from None


def reword(actor: Actor, ref: TableRef, line: int, words: Mapping[str, str]) -> Care | None:
    """Gives an unkind line new words, which are screened in turn. Its concern keeps the old."""

    def typed(table: Snapshot) -> tuple[str, Collection[str]]:
        seats = _entries(ref).filter(number=line).values_list("seat", flat=True)
        return seats.first() or "", words.values()

    with heard_even_if_refused(actor, ref, typed):
        return _reword(actor, ref, line, words)


@transaction.atomic
def _reword(actor: Actor, ref: TableRef, line: int, words: Mapping[str, str]) -> Care | None:
    session, table = get_session(actor, ref.session_id, lock=True), store.read(ref)
    check_table(actor, table)
    entry = get_object_or_404(_entries(ref), number=line, caught=True, participant=_typist(actor))
    words = entry.words | clean_words(words)
    if words == entry.words and line not in table.caught:
        return None  # a retry
    check_stage(session.stage, Stage.PLAY)
    concern = session.concerns.filter(key=intake.line_key(ref.number, line)).first()
    skipped = table.hidden - table.caught
    scene = [start for start in table.scene_lines if start <= line][-1:]
    if not (concern and line in table.caught and _may_reword(actor, concern)) or skipped & {*scene}:
        raise Refused(_("That line can’t be changed now. You can add a new one."), "closed")
    if words == entry.words:
        raise Invalid(_("Those are the same words. You can change them, or leave it."), "words")
    if words.keys() != entry.words.keys():
        raise Invalid(_("That line has no such part."), "words")
    move = table.game.parse({"by": entry.seat, "move": entry.move, **entry.fields})
    check_ready_made(table.lesson, replace(move, **words), table.seats)
    entry.words = words
    entry.save(update_fields=["words"])
    if finding := checks.check(table, words.values()):
        _raise_about(session, entry, finding)
        return _care_about(actor, table, entry)
    moderating.restore(anonymous(actor), ref, line)
    concern.steps.create(action=ConcernStep.Action.REWORD)
    return None


@transaction.atomic
def flag(actor: Staff, ref: TableRef, line: int) -> Concern:
    """For words that screening missed. They are hidden too, unless they were undone."""
    session = run_session(actor, ref.session_id)
    entry = get_object_or_404(_entries(ref).exclude(move="").exclude(words={}), number=line)
    if line in store.read(ref).words:
        moderating.hide_line(actor, ref, line)
    return _raise_about(session, entry, Finding("safety", "flagged"), by=actor)


def _raise_unsent(
    actor: Actor, session: Session, table: Snapshot, seat: str, texts: Collection[str]
) -> Care | None:
    finding = checks.check(table, texts)
    if finding is None or finding.kind != "safety":  # nobody was hurt by words that nobody saw
        return None
    who = {holder.participant_id for holder in table.holders if holder.role == seat}
    if isinstance(actor, Player) and not (table.shared_device and actor.device_id in table.devices):
        who = {actor.participant_id}
    elif isinstance(actor, Player):
        who = who or {holder.participant_id for holder in table.holders}
    key, text = _unsent_key(actor, table.ref, seat), checks.joined(texts)
    intake.raise_concern(
        session, key, "safety", text, who, topic=finding.topic, table=table.ref.number
    )
    return care.for_writer(actor, session.pk, finding.kind)


def _caught(actor: Actor, ref: TableRef, finding: Finding, line: int) -> None:
    session, entry = get_session(SYSTEM, ref.session_id), _entries(ref).get(number=line)
    # The same words may have been refused a moment ago, and once is enough to hear of them.
    unsent = session.concerns.filter(key=_unsent_key(actor, ref, entry.seat))
    if [concern.versions for concern in unsent] == [[checks.joined(entry.words.values())]]:
        unsent.update(key=intake.line_key(ref.number, line), line=line)
    _raise_about(session, entry, finding)


def _raise_about(session: Session, entry: Entry, finding: Finding, **more: Any) -> Concern:
    ((_entry, who),) = authors.speakers(session, [entry])
    if entry.participant_id and session.mode == Mode.EACH:  # a host may type for a missing player
        who = {entry.participant_id}
    table, line, text = entry.table.number, entry.number, checks.joined(entry.words.values())
    about = {"topic": finding.topic, "table": table, "line": line, **more}
    return intake.raise_concern(
        session, intake.line_key(table, line), finding.kind, text, who, **about
    )


def _care_about(actor: Actor, table: Snapshot, entry: Entry) -> Care | None:
    session_id, key = table.ref.session_id, intake.line_key(table.ref.number, entry.number)
    concern = Concern.objects.filter(session=session_id, key=key).first()
    if concern is None or entry.participant_id != _typist(actor):
        return None
    told = care.for_writer(actor, session_id, concern.kind)
    if not _may_reword(actor, concern):
        return told
    fixed = chosen_from_lists(table.lesson, entry.move)
    typed = {field: text for field, text in entry.words.items() if field not in fixed}
    return replace(told, line=entry.number, words=typed)


def _may_reword(actor: Actor, concern: Concern) -> bool:
    return concern.kind == Concern.Kind.UNKIND and not (concern.handled or is_facilitator(actor))


def _typist(actor: Actor) -> int | None:
    return actor.participant_id if isinstance(actor, Player) else None


def _unsent_key(actor: Actor, ref: TableRef, seat: str) -> str:
    return f"unsent:{ref.number}:{_typist(actor)}:{checks.version_of([seat])}"  # it may be any text


def _entries(ref: TableRef) -> QuerySet[Entry]:
    entries = Entry.objects.filter(table__session=ref.session_id, table__number=ref.number)
    return entries.select_related("table")
