"""Talk to someone: a student's private request, from any screen at any stage."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from people.rates import Rate
from people.text import clean_text
from sessions_app import joining
from sessions_app.access import check_stage, check_table, get_session
from sessions_app.actors import SYSTEM, Actor, Player
from sessions_app.concerns import care, intake
from sessions_app.concerns.care import Care
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import LIVE, Concern, Device, Mode, Session, Stage

REQUESTS = Rate("talk", per_minute=20)
TEXT_LIMIT = 2_000


@transaction.atomic
def ask_to_talk(
    actor: Actor,
    session_id: UUID,
    *,
    text: str = "",
    line: int | None = None,
    table: int = 1,
    participant_id: int | None = None,
) -> Care:
    """`line` is one that worried them. On a shared device they may say who they are."""
    text, topic = clean_text(text, TEXT_LIMIT), ""
    if isinstance(actor, Player):
        device = joining.own_device(actor, session_id)  # it may still be waiting to be let in
        session, me = get_session(SYSTEM, session_id, lock=True), device.participant
        table, topic = me.table.number if me.table else 0, _doubt(device)
        shared = session.mode == Mode.TABLE and not topic
        people = session.participants.filter(**{"table": me.table} if shared else {"pk": me.pk})
    else:
        session = get_session(actor, session_id, lock=True)
        people = session.participants.filter(table=get_object_or_404(session.tables, number=table))
    check_stage(session.stage, *LIVE, Stage.ENDED)
    REQUESTS.count(f"{session_id}:{actor.device_id if isinstance(actor, Player) else 0}")
    who = [get_object_or_404(people, pk=participant_id)] if participant_id else list(people)
    about: dict[str, Any] = {"topic": topic, "table": table or None, "line": line}
    if line is not None:
        about["quoted"] = _words_at(actor, TableRef(session_id, table), line)
    key = f"asked:{table}:{who[0].pk if len(who) == 1 else ''}:{line}:{topic}"
    intake.raise_concern(session, key, Concern.Kind.ASKED, text, [p.pk for p in who], **about)
    return _thanks(session)


def _doubt(device: Device) -> str:
    return "unconfirmed" if device.status == Device.Status.WAITING else ""


def _words_at(actor: Actor, ref: TableRef, line: int) -> str:
    """Even if it has been hidden since they read it. A line that screening caught has no words."""
    table = store.read(ref)
    check_table(actor, table)
    if line not in table.words:
        raise Http404
    return " · ".join(store.entry_at(table.table_id, line).words.values())


def _thanks(session: Session) -> Care:
    text = _(
        "Thank you for telling us. That was a good thing to do. Your facilitator will get your "
        "message in private. If it can’t wait, or nobody comes, please go to an adult near you."
    )
    return Care(text, care.contact(session.group.organisation))
