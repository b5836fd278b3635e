"""Every call for the facilitator's eye, on whichever screen they have open."""

from people.models import Staff
from sessions_app.actors import SharedScreen
from sessions_app.models import Session
from web.live.drawing import macros
from web.live.frames import Frame, Watcher
from web.live.picture import Picture, Regions


def draw(picture: Picture, session: Session, frame: Frame, actor: Watcher) -> None:
    live, several = session.is_live, len(picture.members) > 1
    calls = tuple(
        (number, table.signals, table.held and several)
        for number in (picture.members if live else ())
        if (table := picture.table(number)).signals or (table.held and several)
    )
    # Students are looking at these, so they say only that there is something.
    public = frame.layout == "projector" or isinstance(actor, SharedScreen)
    key = ("signals", calls, public, type(actor).__name__)

    def regions() -> Regions:
        show, people = macros("live/signals.html"), picture.people if live else []
        out, waiting = [p for p in people if p.stepped_out], [p for p in people if p.waiting]
        if public:
            any_call = (
                picture.concerns or out or waiting or any(kinds for _n, kinds, _held in calls)
            )
            return {"signals": show.nudge(isinstance(actor, SharedScreen)) if any_call else ""}
        own_computer = isinstance(actor, Staff)
        return {"signals": show.signals(picture.concerns, own_computer, calls, out, waiting)}

    frame.regions |= picture.once(key, regions, answers=True)
