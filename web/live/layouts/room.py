"""What whoever runs the session has on every screen but the projector."""

from datetime import timedelta
from functools import partial

from markupsafe import Markup

from people.models import Staff
from sessions_app import pairing, tabling
from sessions_app.actors import Paired
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import Mode, Session, Stage
from sessions_app.seating import can_be_given
from web.live.drawing import drawn, macros
from web.live.frames import Frame
from web.live.layouts import debrief, observing
from web.live.picture import Picture, Regions
from web.live.roll import Person


def draw(picture: Picture, session: Session, frame: Frame, actor: Staff | Paired) -> None:
    own = isinstance(actor, Staff)
    parts = [(table.lesson, table.seats) for table in map(picture.table, picture.members)]
    frame.regions |= picture.once(
        ("room", own, *parts), lambda: _regions(picture, session, own), answers=True
    )
    if session.group.is_therapy and session.stage in (Stage.PLAY, Stage.DEBRIEF):
        pad = partial(observing.pad, session, actor)
        frame.regions |= picture.once(("pad", own or actor), pad, answers=True)
    if session.stage in (Stage.OPEN, Stage.DEBRIEF):
        lead = partial(debrief.leading, picture, session)
        frame.regions |= picture.once("leading", lead, answers=True)


def _regions(picture: Picture, session: Session, own_computer: bool) -> Regions:
    people, options = macros("live/people.html"), macros("live/options.html")
    tables = {number: picture.table(number) for number in picture.members}
    broken = tabling.seated_together(session, picture.people)
    regions = {
        "clock": macros("live/clock.html").controls(session, len(tables) > 1),
        "people": people.listing(
            session, tables, picture.people, broken, picture.reach, partial(_menus, session, tables)
        ),
        "bell": options.bell(session),
    }
    if session.mode == Mode.SCREEN:  # a table's own screen narrows this down
        here = [person for person in picture.people if person.is_here]
        regions["tablemates"] = macros("live/seat.html").tablemates(here)
    if own_computer:
        lasts = pairing.CODE_LASTS // timedelta(minutes=1)
        regions["pairing"] = options.pairing(list(session.pairings.all()), picture.reach, lasts)
    if session.stage == Stage.OPEN:
        most = tabling.most_tables(sum(person.is_here for person in picture.people))
        regions["lobby"] = macros("live/lobby.html").lobby(
            session, tables, picture.members, picture.people, most, bool(broken), picture.reach
        )
    return regions


def _menus(session: Session, tables: dict[int, Snapshot], person: Person) -> Markup:
    attendance = "absent" if person.absent else "left" if person.left_at else "here"
    table = tables.get(person.table or 0) if person.is_here else None
    return drawn(
        macros("live/people.html").menus,
        table.lesson if table else session.lesson,
        *(session.stage, tuple(tables), person.pk, person.name, attendance),
        table.ref.number if table else None,
        tuple(table.roles_of(person.pk)) if table else (),
        tuple(can_be_given(table, person.pk)) if table else (),
    )
