"""Pause, skip, pass and step out. Anyone may, nothing is scored, and the log never says who."""

from datetime import datetime
from typing import Literal

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from people.refusals import Refused
from sessions_app import clock, fanout, moderating, playing, stages
from sessions_app.access import check_facilitator, check_stage, check_table, get_session
from sessions_app.actors import SYSTEM, Actor, Player, anonymous
from sessions_app.log import controls, store
from sessions_app.log.drafting import Draft
from sessions_app.log.snapshot import Snapshot, TableRef
from sessions_app.models import LIVE, Session, Stage


def _at_table(actor: Actor, ref: TableRef, *allowed: Stage) -> tuple[Session, Snapshot]:
    session, table = get_session(actor, ref.session_id, lock=True), store.read(ref)
    check_table(actor, table)
    check_stage(session.stage, *allowed)
    return session, table


@transaction.atomic
def pause_table(actor: Actor, ref: TableRef) -> None:
    """The other tables play on. With only one, the clock stops too."""
    session, table = _at_table(actor, ref, Stage.PLAY, Stage.DEBRIEF)
    if not table.held:
        store.append_control(
            ref, anonymous(actor), controls.Held(True, asked=isinstance(actor, Player))
        )
    if session.tables.count() == 1:
        clock.pause(anonymous(actor), session.pk)
    fanout.announce(session.pk)


@transaction.atomic
def resume_table(actor: Actor, ref: TableRef) -> None:
    session, _table = _at_table(actor, ref, Stage.PLAY, Stage.DEBRIEF)
    check_facilitator(actor)
    store.append_control(ref, actor, controls.Held(False))
    if session.tables.count() == 1:
        clock.resume(actor, session.pk)
    fanout.announce(session.pk)


@transaction.atomic
def skip(
    actor: Actor,
    ref: TableRef,
    what: Literal["line", "scene"],
    seen: int | None = None,
) -> None:
    """Hides the last thing typed, or closes the scene and hides all of it.

    `seen` is the last line that the student had seen, so that two who skip together, or one who
    is slow, hide only what they meant to.
    """
    allowed = (Stage.PLAY,) if seen is None or what == "scene" else (Stage.PLAY, Stage.DEBRIEF)
    _session, table = _at_table(actor, ref, *allowed)
    seen = table.number if seen is None else seen
    lines = [line for line in table.words if line <= seen][-1:]
    begun = [line for line in table.scene_lines if line <= seen]
    if what == "scene" and begun:
        start, later = begun[-1], table.scene_lines[len(begun) :]
        end = later[0] if later else table.number + 1
        lines = sorted({start, *(line for line in table.words if start < line < end)})
        if not (later or table.game.between_scenes(table.state)):
            store.append(ref, SYSTEM, stages.closing_move)
    moderating.conceal(anonymous(actor), ref, lines, skipped=True)


@transaction.atomic
def pass_for_now(actor: Actor, ref: TableRef, seat: str | None = None) -> str:
    """Gives up a turn where there is one, and otherwise asks not to be called on in this scene.

    A table can't go on without its host, so their pass calls the facilitator. It returns a
    sentence that says which of these happened.
    """
    session, table = _at_table(actor, ref, Stage.PLAY)
    seats = [seat] if seat else _own_seats(actor, table)
    for each in seats:
        playing.check_seat(actor, table, each)
    if seats == [table.game.host]:
        store.append_control(ref, SYSTEM, controls.Signalled("host_pass"))
        fanout.announce(session.pk)
        return _("You’ve passed. Your facilitator has been asked to help run the table.")
    if not (seats := [each for each in seats if each in table.seats]):
        raise Refused(_("You have no part in play yet, so you won’t be called on."), "no_part")
    turns = [o.by for o in table.offers(timezone.now()) if o.move == "pass" and o.by in seats]
    if turns:
        playing.make_move(actor, ref, {"by": turns[0], "move": "pass"})
    elif fresh := tuple(each for each in seats if each not in table.passing):
        store.append_control(ref, SYSTEM, controls.Passing(fresh))
    if table.shared_device or not isinstance(actor, Player):  # the wrong name may have been tapped
        return _("%s has passed, and can join in again at any time.") % table.lesson.names[seats[0]]
    return _("You’ve passed. Join in again whenever you like.")


def _own_seats(actor: Actor, table: Snapshot) -> list[str]:
    """Never one that a host is covering for someone who is missing."""
    if table.shared_device or not isinstance(actor, Player):
        raise Refused(_("Tap the name of whoever is passing, then Pass."), "no_part")
    return table.roles_of(actor.participant_id)


@transaction.atomic
def step_out(actor: Actor, ref: TableRef, out: bool) -> None:
    """The facilitator is shown who is out, to keep them safe, but it is not kept.

    A shared device can only say that someone is, and it plays on for the others.
    """
    session, table = _at_table(actor, ref, *LIVE)
    if isinstance(actor, Player) and not table.shared_device:
        person = session.participants.get(pk=actor.participant_id)
        person.stepped_out = out
        person.save(update_fields=["stepped_out"])
        store.reseat(SYSTEM, person)
    elif out:
        store.append_control(ref, SYSTEM, controls.Signalled("step_out"))
        fanout.announce(session.pk)


def bookmark(actor: Actor, ref: TableRef) -> None:
    """Marks what has just happened as worth coming back to in the debrief."""

    def write(table: Snapshot, now: datetime) -> Draft | None:
        check_table(actor, table)
        check_stage(table.stage, Stage.PLAY)
        line = table.last_move
        fresh = line is not None and line not in table.bookmarks
        return Draft([controls.Bookmarked(line)]) if line and fresh else None

    store.append(ref, anonymous(actor), write)
