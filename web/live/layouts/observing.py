"""The therapist's pad for marking goals. Only a paired device is told what the keys mean."""

from records import measures, observing
from sessions_app.models import Session
from web.live.drawing import macros
from web.live.picture import Regions


def pad(session: Session, labelled: bool) -> Regions:
    goals = [(g, measures.options(g.measure, g.terms)) for g in observing.goals_in(session)]
    if not goals:
        return {}
    names = dict(session.participants.values_list("student", "name"))
    last = observing.last_mark(session)
    return {"pad": macros("live/pad.html").pad(goals, names, last, labelled)}
