"""One open socket: whose it is, and what it has been sent."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import UUID

from msgspec.structs import replace

from sessions_app import fanout, presence
from sessions_app.actors import Player
from web.live.frames import Frame, Reply, Viewer, Watcher, encode

# How often a facilitator's sign-in is checked again, and a student is noted as still there.
TRUST_SECONDS = 15
# A screen this many frames behind is dropped; it gets a fresh view when it reconnects.
BACKLOG = 100


@dataclass(eq=False, slots=True)
class Screen:
    viewer: Viewer | None
    session_id: UUID
    # A student has none, since their removal shows in the picture itself.
    identify: Callable[[], Watcher | None] | None
    outbox: list[str | None] = field(default_factory=list)
    _wanted: asyncio.Future[None] | None = None
    sent: Frame | None = None
    checked: float = field(default_factory=time.monotonic)

    @property
    def device(self) -> int | None:
        actor = self.viewer and self.viewer.actor
        return actor.device_id if isinstance(actor, Player) else None

    def recheck(self) -> None:
        self.checked = time.monotonic()
        if self.device:
            presence.heard(self.device)
        elif self.viewer and self.identify:
            actor = self.identify()
            self.viewer = self.viewer._replace(actor=actor) if actor else None

    def recheck_if_due(self) -> None:
        if time.monotonic() - self.checked > TRUST_SECONDS:
            self.recheck()

    def shows(self, change: fanout.Change) -> bool:
        watching = self.sent and self.sent.table
        if change.answers:
            return not self.device or watching == change.table
        return change.table is None or watching in (None, change.table)

    def news(self, frame: Frame, reply: Reply | None) -> str:
        before, self.sent = self.sent, frame
        shown = before.regions if before else {}
        changed = {name: html for name, html in frame.regions.items() if shown.get(name) != html}
        changed |= dict.fromkeys(shown.keys() - frame.regions.keys(), "")
        return encode(replace(frame, regions=changed, reply=reply))

    def post(self, text: str | None) -> None:
        """On the event loop. None closes the socket."""
        if len(self.outbox) <= BACKLOG:
            self.outbox.append(text if len(self.outbox) < BACKLOG else None)
        if self._wanted and not self._wanted.done():
            self._wanted.set_result(None)

    async def next_message(self) -> dict[str, str]:
        """On the event loop. An asyncio.Queue would add a tenth to a screen's memory."""
        if not self.outbox:
            self._wanted = asyncio.get_running_loop().create_future()
            await self._wanted
        text = self.outbox.pop(0)
        return {"type": "websocket.send", "text": text} if text else {"type": "websocket.close"}
