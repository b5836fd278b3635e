"""What the whole room may see. Students' words reach it only once the facilitator shares them."""

from datetime import datetime
from functools import partial

from sessions_app.models import Session, Stage
from web.live.boards import finales
from web.live.drawing import Pen, macros
from web.live.frames import Frame
from web.live.layouts import debrief
from web.live.picture import Picture, Regions


def draw(picture: Picture, session: Session, frame: Frame, now: datetime) -> None:
    show = macros("live/projection.html")
    tables = [picture.table(number) for number in picture.members]
    frame.regions |= picture.once("projector", lambda: _surround(picture, session))
    if session.stage == Stage.DEBRIEF:
        frame.regions |= picture.once(
            "showing", partial(debrief.showing, picture, session), answers=True
        )
        if not picture.outline.current:
            # With the lesson's own names for the characters, since students may have typed others.
            frame.regions["finale"] = finales(tables, lambda _table: Pen(session.lesson))
    elif session.stage == Stage.PLAY:
        first = tables[0]
        shared = [(table.ref.number, table.projected) for table in tables if table.projected]
        frame.regions["shared"] = show.shared(shared, len(tables) > 1)
        frame.regions["notice"] = picture.pen(first)(
            macros("live/clock.html").play_notice, session.clock.paused, first.warning(now)
        )


def _surround(picture: Picture, session: Session) -> Regions:
    show = macros("live/projection.html")
    # A therapy group's members are nobody else's business.
    members = {} if session.group.is_therapy else picture.members
    return {
        "clock": macros("live/clock.html").controls(session, len(picture.members) > 1),
        "next": show.onward(session),
        "way-in": show.way_in(session, picture.reach) if session.stage != Stage.DEBRIEF else "",
        "tables": show.tables(members) if session.stage == Stage.OPEN else "",
    }
