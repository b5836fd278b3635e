"""What a facilitator does to the words at a table: hiding, sharing and sending them."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal
from django.http import Http404

from people.text import clean_text
from sessions_app import auditing, fanout
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.log import controls, store
from sessions_app.log.drafting import Draft
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Session, Stage, Table

MESSAGE_LIMIT = 300

words_hidden = Signal()  # with `session_ids`, in the transaction that hides them


@transaction.atomic
def hide_line(actor: Actor, ref: TableRef, line: int) -> None:
    """The move stands, but its words leave every screen, the debrief and the reports."""
    session = run_session(actor, ref.session_id)
    if line not in store.read(ref).words:
        raise Http404
    auditing.record_change(actor, session)
    conceal(actor, ref, [line])


@transaction.atomic
def share_line(actor: Actor, ref: TableRef, line: int | None) -> None:
    """Puts one of a table's lines on the projector, in place of any other, or takes it off."""
    run_session(actor, ref.session_id, Stage.PLAY)
    if line is not None and line not in store.read(ref).words:
        raise Http404
    store.append_control(ref, actor, controls.Shared(line))


@transaction.atomic
def acknowledge(actor: Actor, ref: TableRef) -> None:
    run_session(actor, ref.session_id)
    store.append_control(ref, actor, controls.Signalled(""))


def conceal(
    actor: Actor,
    ref: TableRef,
    lines: Sequence[int],
    *,
    skipped: bool = False,
    erased: bool = False,
    request_id: str | None = None,
) -> None:
    """A game that spans sessions has the line in each table from the one where it was typed."""
    store.append_control(ref, actor, controls.Hidden(tuple(lines), skipped, erased), request_id)
    fanout.announce(ref.session_id)
    here = Table.objects.get(session=ref.session_id, number=ref.number)
    session_ids = [ref.session_id]
    for direction in ("previous", "next"):
        table: Table | None = here
        while table := getattr(table, direction, None):
            shared = tuple(line for line in lines if line <= max(here.base, table.base))
            if shared or (erased and direction == "next"):
                event = controls.Hidden(shared, erased=erased)
                store.append_control(TableRef.of(table), actor, event)
                Session.objects.filter(pk=table.session_id).mark_changed()
                fanout.announce(table.session_id)
                session_ids.append(table.session_id)
    if not erased:  # an erasure takes back more than this, and only once
        words_hidden.send(Table, session_ids=session_ids)


@transaction.atomic
def send_message(actor: Actor, session_id: UUID, text: str, table: int | None = None) -> None:
    """It stays at the top of that table's screens, or everyone's, until another replaces it."""
    session = run_session(actor, session_id, Stage.OPEN, Stage.PLAY, Stage.DEBRIEF)
    draft = Draft([controls.Messaged()], words={"text": clean_text(text, MESSAGE_LIMIT)})
    for ref in [TableRef(session_id, table)] if table else store.tables_of(session):
        store.append(ref, actor, lambda *_: draft)
    fanout.announce(session_id)
