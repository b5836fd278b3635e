"""The regions that an answer can change: the lobby's check-in, and the debrief itself."""

import msgspec

from debrief.moments import key_moments
from debrief.reading import for_student, scribed
from sessions_app.actors import Player
from sessions_app.content.lesson import Lesson
from sessions_app.log.snapshot import Snapshot
from sessions_app.models import Session, Stage
from web.live.drawing import macros
from web.live.frames import Watcher
from web.live.picture import Picture, Regions

RECAPPED = 2
# In a group no larger than this, anyone may be scribed for. In a class, those with no device.
SMALL_GROUP = 8


def following(picture: Picture, session: Session, table: Snapshot, actor: Watcher) -> Regions:
    me = actor.participant_id if isinstance(actor, Player) else None
    debrief = for_student(picture.outline, picture.responses, me, table.ref.number)
    draw, shared = macros("live/debrief/following.html"), table.shared_device
    if session.stage == Stage.OPEN:
        # It is the same for everyone who has yet to answer, and a class arrives together.
        shown = msgspec.json.encode((debrief.lobby, debrief.last_tries, shared or not me))
        return picture.once(
            shown, lambda: {"check-in": draw.check_in(table.lesson, debrief, shared or not me)}
        )
    recap = key_moments(table, RECAPPED) if debrief.recapping else []
    return {
        "debrief": draw.following(table.lesson, debrief, bool(me), shared, table.ref.number, recap)
    }


def leading(picture: Picture, session: Session) -> Regions:
    draw, debrief = macros("live/debrief/leading.html"), picture.debrief
    here = [person for person in picture.people if person.is_here]
    if session.stage == Stage.OPEN:
        return {"check-in": draw.check_in(debrief, {person.pk: person.name for person in here})}
    recaps = {
        number: key_moments(picture.table(number), RECAPPED)
        for number in (picture.members if debrief.recapping else ())
    }
    phase = debrief.phases[debrief.current]
    own = scribed(picture.outline.phases[debrief.current], picture.responses)
    main = draw.leading(session, _lessons(picture), debrief, here, recaps, picture.reach, own)
    if debrief.recapping:
        return {"debrief": main}
    saved = tuple((answer.id, answer.revision) for answers in own.values() for answer in answers)
    people = [person for person in here if len(here) <= SMALL_GROUP or not person.device]
    key = ("scribing", saved, *(person.pk for person in people))
    boxes = picture.once(key, lambda: {"scribing": draw.scribing(phase, people, own)})
    return {"debrief": main} | boxes


def showing(picture: Picture, session: Session) -> Regions:
    draw = macros("live/debrief/showing.html").showing
    return {
        "next": macros("live/debrief/leading.html").onward(session, picture.outline),
        "debrief": draw(
            session, _lessons(picture), picture.debrief, picture.outline, picture.reach
        ),
    }


def _lessons(picture: Picture) -> dict[int, Lesson]:
    return {number: picture.table(number).lesson for number in picture.members}
