"""Decides what a viewer may be shown, and has the layout for it drawn."""

from datetime import datetime

from people.models import Staff
from sessions_app.actors import Paired, Player, SharedScreen
from sessions_app.clock import reading
from sessions_app.models import Session, Stage
from sessions_app.models.session import LATE_ANSWERS
from web.live.frames import Frame, Viewer
from web.live.layouts import console, projector, room, signals, table
from web.live.picture import Picture


def compose(picture: Picture, viewer: Viewer, now: datetime) -> Frame:
    session = picture.session
    if session is None:
        return Frame("gone")
    frame = _bare_frame(picture, session, viewer, now)
    if frame.stage != session.stage:
        return frame
    frame.timers["clock"] = reading(session.clock, now)
    actor = viewer.actor
    if not isinstance(actor, Player):
        signals.draw(picture, session, frame, actor)
    if frame.layout == "projector":
        projector.draw(picture, session, frame, now)
        return frame
    if isinstance(actor, Staff | Paired):
        room.draw(picture, session, frame, actor)
    if frame.layout == "console":
        console.draw(picture, session, frame, now)
    else:
        table.draw(picture, session, frame, actor, now)
    return frame


def _bare_frame(picture: Picture, session: Session, viewer: Viewer, now: datetime) -> Frame:
    actor = viewer.actor
    if isinstance(actor, Player):
        person = picture.devices.get(actor.device_id)
        if person is None or (session.ended_at and now > session.ended_at + LATE_ANSWERS):
            return Frame("gone")
        if person.device != actor.device_id or person.table is None:
            return Frame("waiting")
        stage = "out" if person.stepped_out and session.stage != Stage.ENDED else session.stage
        return Frame(stage, table=person.table)
    if isinstance(actor, Staff):
        allowed = actor.pk == session.facilitator_id
    else:
        allowed = actor.session_id == session.pk
    if not allowed:
        return Frame("gone")
    layout = viewer.layout or ("console" if len(picture.members) > 1 else "table")
    if layout == "table" or (isinstance(actor, SharedScreen) and layout == "console"):
        number = viewer.table if viewer.table in picture.members else min(picture.members)
        return Frame(session.stage, table=number)
    return Frame(session.stage, layout=layout)
