"""What a facilitator does to the words at a table: hiding, showing, sharing and sending them."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db import transaction
from django.dispatch import Signal
from django.http import Http404
from django.utils.translation import gettext as _

from people.refusals import Refused
from people.text import clean_text
from sessions_app import auditing, fanout
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.concerns import checks
from sessions_app.log import controls, store
from sessions_app.log.drafting import Draft
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Session, Stage, Table

MESSAGE_LIMIT = 300

words_hidden = Signal()  # with `session_ids`, in the transaction that hides them


@transaction.atomic
def hide_line(actor: Actor, ref: TableRef, line: int) -> None:
    """The move stands, but its words leave every screen, the debrief and the reports."""
    session, table = run_session(actor, ref.session_id), store.read(ref)
    if not table.has_words(line):
        raise Http404
    if line not in table.hidden:
        auditing.record_change(actor, session)
        conceal(actor, ref, [line])


@transaction.atomic
def show_line(actor: Actor, ref: TableRef, line: int, version: str | None = None) -> None:
    """Brings back words that were hidden, skipped or caught. Any concern is still to be closed."""
    session, table = run_session(actor, ref.session_id), store.read(ref)
    if not table.has_words(line):
        raise Http404
    if line in table.erased:
        raise Refused(_("Those words have been erased."), "erased")
    if line in table.hidden:
        checks.check_unchanged(store.entry_at(table.table_id, line).words.values(), version)
        auditing.record_change(actor, session)
        restore(actor, ref, line)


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
    fanout.announce(ref.session_id)


def conceal(
    actor: Actor,
    ref: TableRef,
    lines: Sequence[int],
    *,
    skipped: bool = False,
    erased: bool = False,
) -> None:
    store.append_control(ref, actor, controls.Hidden(tuple(lines), skipped, erased))
    fanout.announce(ref.session_id)
    session_ids = [ref.session_id]
    for table, shared, later in _same_game(ref, lines):
        if shared or (erased and later):
            _append_elsewhere(actor, table, controls.Hidden(shared, erased=erased))
            session_ids.append(table.session_id)
    if not erased:  # an erasure takes back more than this, and only once
        words_hidden.send(Table, session_ids=session_ids)


def restore(actor: Actor, ref: TableRef, line: int) -> None:
    # Earlier sessions first, since each table is read on from the one before.
    others = [(table, later) for table, shared, later in _same_game(ref, [line]) if shared]
    for table in reversed([table for table, later in others if not later]):
        _append_elsewhere(actor, table, controls.Shown((line,)))
    store.append_control(ref, actor, controls.Shown((line,)))
    fanout.announce(ref.session_id)
    for table in (table for table, later in others if later):
        _append_elsewhere(actor, table, controls.Shown((line,)))


def _same_game(
    ref: TableRef, lines: Sequence[int]
) -> Iterator[tuple[Table, tuple[int, ...], bool]]:
    """The game's tables in other sessions, which of the lines each has, and whether it is later."""
    here = Table.objects.get(session=ref.session_id, number=ref.number)
    for direction in ("previous", "next"):
        table: Table | None = here
        while table := getattr(table, direction, None):
            shared = tuple(line for line in lines if line <= max(here.base, table.base))
            yield table, shared, direction == "next"


def _append_elsewhere(actor: Actor, table: Table, event: controls.Control) -> None:
    store.append_control(TableRef.of(table), actor, event)
    Session.objects.filter(pk=table.session_id).mark_changed()
    fanout.announce(table.session_id)


@transaction.atomic
def send_message(actor: Actor, session_id: UUID, text: str, table: int | None = None) -> None:
    """It stays at the top of that table's screens, or everyone's, until another replaces it."""
    session = run_session(actor, session_id, Stage.OPEN, Stage.PLAY, Stage.DEBRIEF)
    draft = Draft([controls.Messaged()], words={"text": clean_text(text, MESSAGE_LIMIT)})
    for ref in [TableRef(session_id, table)] if table else store.tables_of(session):
        store.append(ref, actor, lambda *_: draft)
    fanout.announce(session_id)
