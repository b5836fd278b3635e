"""Once a second, makes good whatever a screen has missed: from another process, or in an outage."""

import time
from uuid import UUID

from django.conf import settings

from sessions_app import fanout
from sessions_app.progress import Progress, progress_of_all
from web.live import rooms

# Moves wait meanwhile. A screen that is put off is still checked before it is sent anything.
CHECKING_SECONDS = 0.02

_seen: dict[UUID, Progress] = {}


def catch_up() -> None:
    global _seen
    until = time.monotonic() + CHECKING_SECONDS
    for room in rooms.open_rooms():
        if time.monotonic() < until:
            room.drop_the_distrusted()
    if not (settings.SCALED and rooms.open_rooms()):
        return
    found = progress_of_all([room.session_id for room in rooms.open_rooms()])
    for room in rooms.open_rooms():
        session_id = room.session_id
        now, before = found.get(session_id), _seen.get(session_id)
        if not (now and before and now.changes == before.changes):
            rooms.hear_from_elsewhere(fanout.Change(session_id))
        for table, line in now.lines.items() if now and before else ():
            if room.lines.get(table, 0) < line:
                rooms.hear_from_elsewhere(fanout.Change(session_id, table))
            if now and before and now.answers != before.answers:
                rooms.hear_from_elsewhere(fanout.Change(session_id, table, answers=True))
    _seen = found
