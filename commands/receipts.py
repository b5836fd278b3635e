"""Remembers each command that was carried out, so that a retry gets the same outcome."""

import hmac
from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

import msgspec
from celery import shared_task
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from commands import messages
from commands.outcome import Outcome
from people.models import Staff
from people.refusals import Refused
from sessions_app.access import lock_session
from sessions_app.actors import Actor, Player
from sessions_app.models import Receipt

KEPT_AFTER_THE_END = timedelta(days=7)


def once(
    actor: Actor, session_id: UUID, command: messages.Command, act: Callable[[], Outcome]
) -> Outcome:
    """The receipt commits with the change. A refusal gets none, so it may be tried again."""
    key = _digest(actor, session_id.bytes + command.id.encode())
    asked = _digest(actor, msgspec.json.encode(command))
    with transaction.atomic():
        lock_session(session_id)  # a retry that overtakes its first try waits here
        if receipt := Receipt.objects.filter(key=key).first():
            return _repeated(receipt, asked, command)
        try:
            outcome = act()
        except Refused as refused:
            refusal = refused  # raised after the commit, as its words may have raised a concern
        else:
            kept = msgspec.to_builtins(_with_words(outcome, {}))
            Receipt.objects.create(key=key, session_id=session_id, command=asked, outcome=kept)
            return outcome
    raise refusal


@shared_task
def discard_old_receipts() -> None:
    Receipt.objects.filter(session__ended_at__lt=timezone.now() - KEPT_AFTER_THE_END).delete()


def _repeated(receipt: Receipt, asked: str, command: messages.Command) -> Outcome:
    if receipt.command != asked:
        message = _("That request’s key was used for something else, so nothing changed.")
        raise Refused(message, "key_reused")
    outcome = msgspec.convert(receipt.outcome, Outcome)
    return _with_words(outcome, command.words) if isinstance(command, messages.Reword) else outcome


def _with_words(outcome: Outcome, words: dict[str, str]) -> Outcome:
    """A receipt holds nothing that was typed. Words to reword come again with the retry."""
    care = outcome.care
    return replace(outcome, care=replace(care, words=words)) if care and care.line else outcome


def _digest(actor: Actor, data: bytes) -> str:
    """Different for each sender. A student's seat key is not stored, so theirs leads to nobody."""
    if isinstance(actor, Player):
        sender = actor.key
    else:
        sender = str(actor.pk) if isinstance(actor, Staff) else repr(actor)
    return hmac.digest(sender.encode(), data, "sha256")[:16].hex()
