"""A screen that behaves as the browser's does: it reconnects, and resends until it is answered."""

import asyncio
import json
import random
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from benchmarks.client import open_socket

PATIENCE, PAUSE = 6, 0.2
BROKEN = (OSError, EOFError, WebSocketException)


class Screen:
    def __init__(self, urls: Sequence[str], path: str, cookie: str, chance: random.Random) -> None:
        self.urls, self.path, self.cookie, self.chance = urls, path, cookie, chance
        self.socket: ClientConnection | None = None
        self.frame: dict[str, Any] = {}
        self.regions: dict[str, str] = {}
        self.held_back = 0  # how often it was told to try again
        self._replies: dict[str, asyncio.Future[dict[str, Any]]] = {}
        self._listening = asyncio.create_task(self._listen())

    async def send(self, command: dict[str, Any]) -> dict[str, Any]:
        while True:
            reply = self._replies[command["id"]] = asyncio.get_running_loop().create_future()
            with suppress(*BROKEN):
                if socket := self.socket:
                    await socket.send(json.dumps(command))
                    answer: dict[str, Any] = await asyncio.wait_for(reply, PATIENCE)
                    if answer.get("code") not in ("retry", "too_fast"):
                        return answer
                    self.held_back += 1
            await asyncio.sleep(PAUSE)

    async def matches(self, url: str) -> bool:
        """Whether it shows what a screen that connects to that process now is shown."""
        with suppress(*BROKEN):
            async with await open_socket(url, self.path, self.cookie) as socket:
                fresh = json.loads(await socket.recv())
                return self.socket is not None and self.showing() == _view(fresh, fresh["regions"])
        return False

    def showing(self) -> object:
        return _view(self.frame, self.regions)

    async def close(self) -> None:
        self._listening.cancel()
        await asyncio.wait([self._listening])

    async def _listen(self) -> None:
        while True:
            with suppress(*BROKEN):
                url = self.chance.choice(self.urls)
                async with await open_socket(url, self.path, self.cookie) as socket:
                    async for text in socket:
                        if self.socket is None:
                            self.socket, self.regions = socket, {}
                        self._hear(json.loads(text))
            self.socket = None
            for waiting in self._replies.values():
                if not waiting.done():
                    waiting.set_result({"code": "retry"})
                    self.held_back -= 1
            await asyncio.sleep(PAUSE)

    def _hear(self, frame: dict[str, Any]) -> None:
        self.frame = frame
        self.regions |= frame.get("regions", {})
        waiting = self._replies.pop(frame.get("reply", {}).get("id"), None)
        if waiting and not waiting.done():
            waiting.set_result(frame["reply"])


def _view(frame: dict[str, Any], regions: dict[str, str]) -> object:
    shown = {name: html for name, html in regions.items() if html}
    return shown, [frame.get(part) for part in ("stage", "offers", "context", "roles", "last_move")]
