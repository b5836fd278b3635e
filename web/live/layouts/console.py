"""Every table at a glance."""

from datetime import datetime, timedelta
from typing import NamedTuple

from markupsafe import Markup

from sessions_app import presence
from sessions_app.clock import Reading
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import Session, Stage
from web.live.boards import finales
from web.live.drawing import Pen, macros
from web.live.frames import Frame
from web.live.picture import Picture
from web.live.roll import Person

CARD_LINES = 3
QUIET_AFTER = timedelta(minutes=3)


class Member(NamedTuple):
    name: str
    parts: tuple[str, ...]
    link: str  # "on", "lost", or "none" for someone who has not joined
    state: str  # "out", "passing", "quiet" or blank


def draw(picture: Picture, session: Session, frame: Frame, now: datetime) -> None:
    if session.stage not in (Stage.PLAY, Stage.DEBRIEF):
        return
    console, online = macros("live/console.html"), presence.connected(picture.devices)
    cards = []
    for number, people in picture.members.items():
        table = picture.table(number)
        if session.stage == Stage.PLAY:
            pen, board = picture.pen(table), picture.board(table, now)
            members = tuple(_member(table, person, online, now) for person in people)
            state = "finished" if table.finished else "held" if table.held else ""
            awaited = tuple(move for move in table.lesson.facilitator_moves if move in board.offers)
            lines = typed_lines(pen, table, CARD_LINES)
            cards.append(pen(console.card, number, board.scene, state, members, lines, awaited))
            idle = (now - (table.at or now)).total_seconds()
            frame.timers[f"idle-{number}"] = Reading(-idle, False) if table.running else None
    frame.regions["console"] = "".join(cards)
    if session.stage == Stage.DEBRIEF and not picture.outline.current:
        frame.regions["finale"] = finales([*map(picture.table, picture.members)], picture.pen)
    frame.regions["caution"] = console.caution()
    frame.regions["audience"] = console.audience(list(picture.members))


def typed_lines(pen: Pen, table: Snapshot, count: int) -> Markup:
    console, number = macros("live/console.html"), table.ref.number
    recent = table.recent_lines[-count:]
    rows = [pen(console.line, number, *each, each[0] == table.shared) for each in recent]
    return pen(console.lines, tuple(rows))


def _member(table: Snapshot, person: Person, online: set[int], now: datetime) -> Member:
    roles = table.roles_of(person.pk)
    link = "none" if person.device is None else "on" if person.device in online else "lost"
    since = [table.stage_began, person.arrived_at, *map(table.heard.get, roles)]
    state = ""
    if person.stepped_out:
        state = "out"
    elif table.passing.intersection(roles):
        state = "passing"
    elif table.running and table.game.host not in roles:
        state = "quiet" if now - max(filter(None, since), default=now) > QUIET_AFTER else ""
    return Member(person.name, tuple(roles), link, state)
