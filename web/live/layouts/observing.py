"""The therapist's pad for marking goals. Only a paired device is told what the keys mean."""

from records import measures, observing
from sessions_app.actors import Actor, Paired
from sessions_app.meetings import running
from sessions_app.models import Session
from web.live.drawing import macros
from web.live.picture import Regions


def pad(session: Session, actor: Actor) -> Regions:
    goals = [(g, measures.options(g, g.terms)) for g in observing.goals_in(session)]
    if not goals:
        return {}
    names = dict(session.participants.values_list("student", "name"))
    last, meeting = observing.last_mark(actor, session), running.latest(session)
    made = measures.options(last.terms.goal, last.terms) if last else []
    undone = next(((last, option) for option in made if last and option.mark == last.mark), None)
    draw = macros("live/pad.html").pad
    return {"pad": draw(goals, names, meeting, undone, labelled=isinstance(actor, Paired))}
