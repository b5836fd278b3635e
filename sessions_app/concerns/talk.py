"""Talk to someone: a student's private request, from any screen at any stage."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people.rates import Rate
from people.text import printable
from sessions_app import joining
from sessions_app.access import check_stage, get_session
from sessions_app.actors import SYSTEM, Actor, Player
from sessions_app.concerns import care, checks, intake
from sessions_app.concerns.care import Care
from sessions_app.log import authors, store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import LIVE, Concern, Device, Entry, Mode, Session, Stage, Table

REQUESTS = Rate("talk", per_minute=20)
TEXT_LIMIT = 10_000


@transaction.atomic
def ask_to_talk(
    actor: Actor,
    session_id: UUID,
    *,
    text: str = "",
    line: int | None = None,
    table: int | None = None,
    participant_id: int | None = None,
) -> Care:
    """`line` is one that worried them, at `table`. On a shared device they may say who they are.

    A long message is cut, and a line that can't be found is left out: neither may lose the request.
    """
    text, topic = printable(text).strip()[:TEXT_LIMIT], ""
    if isinstance(actor, Player):
        device = joining.own_device(actor, session_id)  # it may still be waiting to be let in
        session, me = get_session(SYSTEM, session_id, lock=True), device.participant
        at, topic = me.table, "" if device.status == Device.Status.ACTIVE else "unconfirmed"
        shared = session.mode == Mode.TABLE and at and not topic
        people = session.participants.filter(**{"table": at} if shared else {"pk": me.pk})
        if topic or at is None or table not in (None, at.number):
            line = None
    else:
        session = get_session(actor, session_id, lock=True)
        at = get_object_or_404(session.tables, number=table) if table else None
        people = session.participants.filter(**{"table": at} if at else {"absent": False})
    check_stage(session.stage, *LIVE, Stage.ENDED)
    REQUESTS.count(f"{session_id}:{actor.device_id if isinstance(actor, Player) else 0}")
    who = list(people) if at or isinstance(actor, Player) else []  # not the whole class
    if participant_id:
        who = [get_object_or_404(people, pk=participant_id)]
    entry = _readable_entry(at, line) if at and line else None
    about: dict[str, Any] = {"topic": topic, "table": at.number if at else None}
    if entry:
        about |= {"line": entry.number, "quoted": " · ".join(entry.words.values())}
    # With no name, two messages may be from two students.
    asker = str(who[0].pk) if len(who) == 1 else checks.version_of([text])
    key = f"asked:{about['table']}:{asker}:{about.get('line')}:{topic}"
    kind, ids = Concern.Kind.ASKED, [person.pk for person in who]
    concern = intake.raise_concern(session, key, kind, text, ids, again=True, **about)
    if entry:
        ((_entry, writers),) = authors.speakers(entry.table.session, [entry])
        concern.writers.add(*intake.students_of(writers))
    return _thanks(session)


def _readable_entry(table: Table, line: int) -> Entry | None:
    """One that they could have read, even if it has been hidden or undone since."""
    with suppress(Entry.DoesNotExist):
        entry = store.entry_at(table.pk, line)
        unseen = entry.caught and line not in store.read(TableRef.of(table)).words
        if entry.move and entry.words and not unseen:
            return entry
    return None


def _thanks(session: Session) -> Care:
    text = _(
        "Thank you for telling us. That was a good thing to do. Your facilitator will get your "
        "message in private. If it can’t wait, or nobody comes, please go to an adult near you."
    )
    return Care(Concern.Kind.ASKED, text, care.contact(session.group.organisation))
