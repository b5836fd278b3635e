"""Carries out what a live screen sent, and always has a reply for it."""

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

from debrief import answering, leading, skips
from debrief import concerns as answers
from debrief.projecting import project
from people import outages
from people.rates import CoarseRate
from people.refusals import Refused
from records import follow_ups, observing
from sessions_app import (
    attendance,
    clock,
    joining,
    moderating,
    network,
    pairing,
    playing,
    safety,
    seating,
    secrets,
    stages,
    tabling,
)
from sessions_app.actors import Player
from sessions_app.concerns import lines, talk
from sessions_app.log.controls import Pace
from sessions_app.log.snapshot import TableRef
from web.live import messages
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
        _dispatch(actor, session_id, _command.decode(raw), reply)
    except UNREADABLE:
        reply.error = _("Aside couldn’t read that. Reload the page and try again.")
    except Refused as refused:
        reply.error, reply.code, reply.care = refused.message, refused.code, refused.care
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
                elif session_id not in interrupted:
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


def _dispatch(actor: Watcher, session_id: UUID, command: messages.Command, reply: Reply) -> None:
    table = TableRef(session_id, command.table)
    match command:
        case messages.Move():
            after = playing.make_move(actor, table, command.move, command.id)
            reply.care = lines.care_for(actor, after, command.move)
        case messages.Reword():
            reply.care = lines.reword(actor, table, command.line, command.words)
        case messages.Undo():
            playing.undo(actor, table, command.line, command.id)
        case messages.Pace():
            playing.set_pace(actor, table, msgspec.convert(command, Pace, from_attributes=True))
        case messages.Secret():
            _secret, reply.secret = secrets.tell(actor, table, command.seat)

        case messages.Hold():
            (safety.pause_table if command.held else safety.resume_table)(actor, table)
        case messages.Skip(what="line" | "scene" as what):
            safety.skip(actor, table, what, command.id, command.seen)
        case messages.Skip():
            skips.skip_moments(actor, table, command.prompt)
        case messages.Lines():
            reply.lines = skips.lines_in_view(actor, table)
        case messages.Talk(text=text, line=line, participant=who):
            reply.care = talk.ask_to_talk(
                actor, session_id, text=text, line=line, table=command.at, participant_id=who
            )
        case messages.Pass(seat=str(seat)):
            safety.pass_for_now(actor, table, seat)
        case messages.StepOut():
            safety.step_out(actor, table, command.out)
        case messages.Bookmark():
            safety.bookmark(actor, table)

        case messages.Hide():
            change = moderating.hide_line if command.hidden else moderating.show_line
            change(actor, table, command.line)
        case messages.HideAnswer(hidden=hidden, answer=answer_id):
            (answers.hide_answer if hidden else answers.show_answer)(actor, session_id, answer_id)
        case messages.Share():
            moderating.share_line(actor, table, command.line)
        case messages.Seen():
            moderating.acknowledge(actor, table)
        case messages.Message():
            moderating.send_message(actor, session_id, command.text, command.to)

        case messages.Start():
            stages.start_play(actor, session_id, command.roles)
        case messages.Pause():
            clock.pause(actor, session_id)
        case messages.Resume():
            clock.resume(actor, session_id)
        case messages.Extend():
            clock.extend(actor, session_id, command.minutes, command.id)
        case messages.IgnoreBell():
            clock.ignore_bell(actor, session_id)
        case messages.Stop():
            stages.stop_play(actor, session_id)
        case messages.End():
            stages.end_session(actor, session_id)

        case messages.Reveal():
            leading.reveal(actor, session_id)
        case messages.Phase():
            leading.go_to_phase(actor, session_id, command.position)
        case messages.Mode():
            leading.set_mode(actor, session_id, command.mode)
        case messages.Moment():
            leading.set_moment(actor, table, command.prompt, command.moment)
        case messages.Collect():
            leading.collect(actor, session_id, command.prompt)
        case messages.Project(prompt=prompt, of=of, answer=answer, named=named):
            project(actor, session_id, prompt, table=of, answer=answer, named=named)
        case messages.Hands():
            answering.save_hands(actor, session_id, command.prompt, command.counts)
        case messages.Ready() if isinstance(actor, Player):
            answering.set_ready(actor, session_id, command.position, command.ready)
        case messages.Answer():
            saved = answering.save_answer(
                actor,
                session_id,
                command.prompt,
                command.values,
                participant_id=command.participant,
                for_table=command.for_table,
                revision=command.revision,
            )
            reply.revision, reply.care = saved.revision, answers.care_for(actor, session_id, saved)

        case messages.Observe():
            observing.observe(actor, session_id, command.goal, command.mark, command.id)
        case messages.Unobserve():
            observing.undo(actor, session_id, command.observation)
        case messages.Flag():
            follow_ups.flag_in_session(actor, session_id, command.participant)

        case messages.Regroup():
            tabling.regroup(actor, session_id, absent=command.absent, tables=command.tables)
        case messages.Place():
            tabling.move_to_table(actor, session_id, command.participant, command.table)
        case messages.Seat():
            seating.seat(actor, table, command.participant, command.roles)
        case messages.Mark():
            attendance.mark(actor, session_id, command.participant, command.attendance)
        case messages.Enlist():
            attendance.add_latecomers(actor, session_id, names=command.names, request_id=command.id)
        case messages.Admit():
            joining.admit(actor, session_id, command.device)
        case messages.Remove():
            joining.remove_device(actor, session_id, command.device)
        case messages.Joining():
            joining.set_joining(actor, session_id, command.open)
        case messages.Network():
            network.set_open(actor, command.open)
        case messages.Pair():
            pairing.offer(actor, session_id)
        case messages.Unpair():
            pairing.revoke(actor, session_id, command.pairing)
