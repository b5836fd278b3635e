"""Reads what a live screen sent, and always has a reply for it."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar
from uuid import UUID

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import Http404
from django.utils.translation import gettext as _

from commands import messages
from commands.dispatching import carry_out
from people import outages
from people.rates import CoarseRate
from people.refusals import Refused
from sessions_app import playing
from sessions_app.actors import Player
from sessions_app.log.snapshot import TableRef
from web.live.frames import Reply, Watcher

logger = logging.getLogger(__name__)

COMMANDS = CoarseRate("command", per_minute=1_200)
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
Key = TypeVar("Key")

_envelope = msgspec.json.Decoder(messages.Envelope)
_command = msgspec.json.Decoder(messages.AnyCommand)


def perform(actor: Watcher, session_id: UUID, raw: str | bytes) -> Reply:
    reply = Reply("")
    try:
        reply.id = _envelope.decode(raw).id
        COMMANDS.count(_sender(actor, session_id))
        done = carry_out(actor, session_id, _command.decode(raw))
        reply.revision, reply.notice, reply.care = done.revision, done.notice, done.care
        reply.secret, reply.lines = done.secret, done.lines
    except UNREADABLE:
        reply.error = _("Aside couldn’t read that. Reload the page and try again.")
    except Refused as refused:
        reply.error, reply.code, reply.care = refused.message, refused.code, refused.care
        reply.matches = refused.matches
    except PermissionDenied as denied:
        reply.error = str(denied)
    except Http404:
        reply.error = _("That isn’t there any more.")
    except outages.OUTAGES:
        # It may even have been saved, so the screen sends it again under the same id.
        logger.exception("The database did not take a live command")
        connection.close()
        reply.error, reply.code = f"{outages.SENTENCE} {_('Aside will keep trying.')}", "retry"
    except Exception:
        logger.exception("A live command failed")
        reply.error = _("That couldn’t be saved, so nothing changed. Please try again.")
    return reply


def perform_moves(sent: Mapping[Key, tuple[Watcher, UUID, str | bytes]]) -> dict[Key, Reply]:
    """Replies for the moves that could be made together. The rest are for `perform`."""
    moves: dict[Key, playing.Sent] = {}
    made: list[Key] = []
    interrupted = set[UUID]()
    try:
        for key, (actor, session_id, raw) in sent.items():
            with suppress(*UNREADABLE, Refused):
                if not isinstance(command := _command.decode(raw), messages.Move):
                    interrupted.add(session_id)  # a pause, say, which no later move may overtake
                elif command.id and session_id not in interrupted:
                    COMMANDS.count(_sender(actor, session_id))
                    moves[key] = (
                        actor,
                        TableRef(session_id, command.table),
                        command.move,
                        command.id,
                    )
        made = playing.make_together(moves)
    except Exception:  # `perform` will meet it again, and tell just the screens that it concerns
        logger.warning("Moves could not be saved together", exc_info=True)
    for key in moves.keys() - made:
        COMMANDS.refund(_sender(*sent[key][:2]))  # `perform` will count it
    return {key: Reply(moves[key][-1]) for key in made}


def _sender(actor: Watcher, session_id: UUID) -> str:
    return f"{session_id.int}:{actor.device_id if isinstance(actor, Player) else 0}"
