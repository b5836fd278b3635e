"""A table's log as people read it."""

from datetime import datetime

from django.utils.translation import gettext as _
from msgspec import Struct

from games.chance import Roll
from games.contract import Coin
from people.models import Action
from sessions_app import auditing, wording
from sessions_app.access import run_session
from sessions_app.actors import Actor
from sessions_app.log import controls, folding, loading, store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Entry


class LogLine(Struct, frozen=True):
    number: int
    at: datetime
    summary: str
    entered_by: str
    move: str = ""  # blank for a pause, an undo and the like
    participant: int | None = None
    scene: int | None = None
    seat: str = ""
    text: str = ""
    hidden: bool = False
    hidden_text: str = ""  # only in the facilitator's own log, never in a report
    rolls: tuple[Roll, ...] = ()
    coins: tuple[Coin, ...] = ()


def read_log(actor: Actor, ref: TableRef, *, with_hidden: bool = False) -> list[LogLine]:
    """Moves that were undone are left out, with their words; the undo itself is a line."""
    auditing.record(actor, Action.SESSION_READ, run_session(actor, ref.session_id, lock=False))
    start = store.blank(ref)
    lines = loading.lines_after(start)
    columns = "number", "seat", "participant", "participant__name", "staff__name"
    authors = {
        number: (
            seat,
            student and participant,
            student or staff or (_("A student") if participant else ""),
        )
        for number, seat, participant, student, staff in Entry.objects.filter(
            table=start.table_id
        ).values_list(*columns)
    }
    typed, log = {line.number: line.words for line in lines}, []
    for line, after in folding.fold(start, lines):
        seat, participant, entered_by = authors[line.number]
        if line.move and after.latest:
            log.append(
                LogLine(
                    number=line.number,
                    at=line.at,
                    summary=wording.happening(after.lesson, after.latest),
                    entered_by=entered_by or nobody(line.move),
                    move=line.move,
                    participant=participant,
                    scene=after.latest.scene or None,
                    seat=seat,
                    text=" · ".join(line.words.values()),
                    hidden=(hidden := not line.caught and line.words != typed[line.number]),
                    hidden_text=" · ".join(typed[line.number].values())
                    if hidden and with_hidden
                    else "",
                    rolls=after.latest.rolls,
                    coins=after.latest.coins,
                )
            )
        elif summary := _control_summary(line.events[0]):
            log.append(LogLine(line.number, line.at, summary, entered_by))
    return log


def nobody(move: str) -> str:
    """Who entered a move that has no author."""
    return _("The table") if move == "pass" else _("The clock")


def _control_summary(event: object) -> str | None:
    match event:
        case controls.Rewound():
            return _("A move was taken back.")
        case controls.Held(held):
            return _("The table was paused.") if held else _("The table was restarted.")
        case controls.Hidden(erased=True):
            return _("Some words were erased.")
        case controls.Hidden(skipped=skipped):
            return _("The table skipped something.") if skipped else _("A line was hidden.")
        case controls.Shown():
            return _("A line was brought back.")
        case controls.Bookmarked():
            return _("This moment was bookmarked.")
        case controls.Stopped():
            return _("Play stopped for the day.")
        case controls.ClockJumped(seconds):
            slept = _("The computer was asleep for %d min, which isn’t counted.")
            set_back = _("The computer’s clock went back %d min.")
            return (slept if seconds > 0 else set_back) % max(round(abs(seconds) / 60), 1)
        case controls.ClockSet():
            return {
                "started": _("Play started."),
                "paused": _("The clock was paused."),
                "resumed": _("The clock was restarted."),
                "extended": _("Time was added."),
                "debrief": _("The debrief began."),
                "reopened": _("The debrief was resumed."),
                "ended": _("The session ended."),
                "abandoned": _("Nobody had ended the session, so it was closed."),
            }.get(event.reason)
    return None
