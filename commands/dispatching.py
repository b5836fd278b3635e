"""Leads each command to its operation."""

from functools import partial
from uuid import UUID

import msgspec
from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from commands import messages, receipts
from commands.outcome import Outcome
from debrief import answering, leading, skips
from debrief import concerns as answers
from debrief.projecting import project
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
    starting,
    tabling,
)
from sessions_app.actors import Actor, Player
from sessions_app.concerns import lines, talk
from sessions_app.log.controls import Pace
from sessions_app.log.snapshot import TableRef

READS = (messages.Sync, messages.Secret, messages.Lines)


def carry_out(actor: Actor, session_id: UUID, command: messages.Command) -> Outcome:
    """Sending a command again under its id changes nothing more, and gives the first outcome."""
    act = partial(_dispatch, actor, session_id, command)
    # A move has no time for a receipt. Its line in the log holds its id, and serves as one.
    if not command.id or isinstance(command, (messages.Move, *READS)):
        return act()
    return receipts.once(actor, session_id, command, act)


def _dispatch(actor: Actor, session_id: UUID, command: messages.Command) -> Outcome:
    table = TableRef(session_id, command.table)
    match command:
        case messages.Move():
            after = playing.make_move(actor, table, command.move, command.id or None)
            return Outcome(care=lines.care_for(actor, after, command.move))
        case messages.Reword():
            return Outcome(care=lines.reword(actor, table, command.line, command.words))
        case messages.Undo():
            playing.undo(actor, table, command.line)
        case messages.Pace():
            playing.set_pace(actor, table, msgspec.convert(command, Pace, from_attributes=True))
        case messages.Secret():
            return Outcome(secret=secrets.tell(actor, table, command.seat)[1])

        case messages.Hold():
            (safety.pause_table if command.held else safety.resume_table)(actor, table)
        case messages.Skip(what="line" | "scene" as what):
            safety.skip(actor, table, what, command.seen)
        case messages.Skip():
            skips.skip_moments(actor, table, command.prompt)
        case messages.Lines():
            return Outcome(lines=skips.lines_in_view(actor, table))
        case messages.Talk(text=text, line=line, participant=who):
            thanks = talk.ask_to_talk(
                actor, session_id, text=text, line=line, table=command.at, participant_id=who
            )
            return Outcome(care=thanks)
        case messages.Pass():
            return Outcome(notice=safety.pass_for_now(actor, table, command.seat))
        case messages.StepOut():
            safety.step_out(actor, table, command.out)
        case messages.Bookmark():
            safety.bookmark(actor, table)

        case messages.Hide(hidden=True):
            moderating.hide_line(actor, table, command.line)
        case messages.Hide():
            moderating.show_line(actor, table, command.line, command.version)
        case messages.HideAnswer(hidden=True):
            answers.hide_answer(actor, session_id, command.answer)
        case messages.HideAnswer():
            answers.show_answer(actor, session_id, command.answer, command.version)
        case messages.Share():
            moderating.share_line(actor, table, command.line)
        case messages.Seen():
            moderating.acknowledge(actor, table)
        case messages.Message():
            moderating.send_message(actor, session_id, command.text, command.to)

        case messages.Start():
            starting.start(actor, session_id, command.roles, command.absent)
        case messages.Pause():
            clock.pause(actor, session_id)
        case messages.Resume():
            clock.resume(actor, session_id)
        case messages.Extend():
            clock.extend(actor, session_id, command.minutes)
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
            answering.save_hands(actor, session_id, command.prompt, command.counts, command.asked)
        case messages.Ready():
            if not isinstance(actor, Player):
                raise PermissionDenied(_("Only a student can say that they are ready."))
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
                asked=command.asked,
            )
            care = answers.care_for(actor, session_id, saved)
            return Outcome(made=str(saved.pk), revision=saved.revision, care=care)

        case messages.Observe():
            mark = observing.observe(
                actor, session_id, command.goal, command.mark, command.id or None, command.meeting
            )
            return Outcome(made=str(mark.pk))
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
        case messages.Enlist(names=names, same=who, namesake=namesake):
            attendance.add_latecomers(actor, session_id, names=names, same=who, namesake=namesake)
        case messages.Admit():
            joining.admit(actor, session_id, command.device)
        case messages.Remove():
            joining.remove_device(actor, session_id, command.device)
        case messages.Joining():
            joining.set_joining(actor, session_id, command.open)
        case messages.Network():
            network.set_open(actor, command.open)
        case messages.Pair():
            return Outcome(made=str(pairing.offer(actor, session_id).pk))
        case messages.Unpair():
            pairing.revoke(actor, session_id, command.pairing)
    return Outcome()
