"""Once a second, makes good whatever a screen has missed: from another process, or in an outage."""

from django.conf import settings

from sessions_app import fanout
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from web.live import rooms

_seen: dict[fanout.Change, int] = {}


def catch_up() -> None:
    global _seen
    for room in rooms.open_rooms():
        room.drop_the_distrusted()
    if not (settings.SCALED and rooms.open_rooms()):
        return
    ids = {room.session_id for room in rooms.open_rooms()}
    now = fanout.progress(ids)
    for change, number in now.items():
        if change.table and not change.answers:
            missed = store.peek(TableRef(change.session_id, change.table)).number < number
        else:
            missed = _seen.get(change) != number
        if missed:
            rooms.hear_from_elsewhere(change)
    for deleted in ids - {change.session_id for change in now}:
        rooms.hear_from_elsewhere(fanout.Change(deleted))
    _seen = now
