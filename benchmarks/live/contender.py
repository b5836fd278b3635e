"""What the workloads need of a server, and of a table of six screens on it."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

import aiohttp
import picows

SCREENS = 6


class Socket(picows.WSListener):
    """Calls back with each frame. The client shares the server's cores, so it has to be light."""

    def __init__(self, hear: Callable[[bytes], None]) -> None:
        self.hear = hear

    def on_ws_frame(self, transport: picows.WSTransport, frame: picows.WSFrame) -> None:
        if frame.msg_type == picows.WSMsgType.TEXT:
            self.hear(frame.get_payload_as_bytes())


async def connect(
    url: str, path: str, hear: Callable[[bytes], None], cookie: str = ""
) -> picows.WSTransport:
    headers = {"Origin": url, "Cookie": cookie}
    transport, _socket = await picows.ws_connect(
        partial(Socket, hear), f"ws{url[4:]}{path}", extra_headers=headers, proxy=None
    )
    return transport


def browser(url: str) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        url, cookie_jar=aiohttp.CookieJar(unsafe=True), raise_for_status=True
    )


class Table(ABC):
    def __init__(self) -> None:
        self.screens: list[picows.WSTransport] = []
        self.moves = 0
        self.over = False
        self.everyone_has_it: asyncio.Future[bool] = asyncio.Future()

    @abstractmethod
    async def connect(self) -> None: ...

    @abstractmethod
    def choose(self) -> tuple[int, bytes]:
        """The next move, and which screen makes it."""

    async def move(self) -> float:
        """Seconds from sending a move until the sixth screen has it."""
        screen, message = self.choose()
        self.everyone_has_it, started = asyncio.Future(), time.perf_counter()
        self.screens[screen].send(picows.WSMsgType.TEXT, message)
        accepted = await self.everyone_has_it  # a timer can get there first
        self.moves += accepted
        return time.perf_counter() - started

    def close(self) -> None:
        for screen in self.screens:
            screen.disconnect()


Student = Callable[[], Awaitable[picows.WSTransport]]


class Contender(ABC):
    pid: int

    @abstractmethod
    async def tables(self, count: int) -> Sequence[Table]:
        """New ones, not yet connected."""

    @abstractmethod
    def moves_stored(self) -> int:
        """Those that came through a socket."""

    @abstractmethod
    async def open_class(self, size: int) -> tuple[list[Student], list[picows.WSTransport]]:
        """A way in for each student, and any screens that are watching them arrive."""

    @abstractmethod
    def store_moves(self, count: int) -> None: ...

    @abstractmethod
    async def export(self) -> Any: ...

    @abstractmethod
    def restart(self) -> None: ...

    def put_away(self, tables: Sequence[Table]) -> None:
        for table in tables:
            table.close()
