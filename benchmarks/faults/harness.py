"""Keeps the rooms busy through a fault, and checks them afterwards."""

import asyncio
import json
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import msgspec

from benchmarks.client import School
from benchmarks.deployment import Deployment
from benchmarks.faults.rooms import Debrief, Room
from benchmarks.faults.screens import Screen
from benchmarks.moves import GAMES
from games.scripts import Script, replay

THINKING_SECONDS, REPLAY_SECONDS = 0.25, 30


class Loss(Exception):
    pass


async def until(check: Callable[[], Awaitable[bool] | bool], seconds: float, failure: str) -> None:
    deadline = time.monotonic() + seconds
    while not (await found if isinstance(found := check(), Awaitable) else found):
        if time.monotonic() > deadline:
            raise Loss(failure)
        await asyncio.sleep(0.1)


class Harness:
    def __init__(self, deployment: Deployment, tables: int, seed: int) -> None:
        self.deployment, self.chance = deployment, random.Random(seed)
        self.school, self.urls = School(deployment.webs[0]), [web.url for web in deployment.webs]
        games = list(GAMES.values())
        self.tables = [
            Room(self.school, self.urls, games[n % 3 == 2], f"{seed}-{n}") for n in range(tables)
        ]
        self.timed = self.tables[0]
        self.timed.call("PUT", "tables/1/pace/", opening_seconds=1, contest_seconds=1)
        self.debrief = Debrief(self.school, self.urls, games[0], f"{seed}-debrief")
        self.debrief.begin()
        self.rooms = [*self.tables, self.debrief]
        self.exports: list[str] = []

    @property
    def screens(self) -> list[Screen]:
        return [screen for room in self.rooms for screen in room.screens.values()]

    @asynccontextmanager
    async def playing(self) -> AsyncIterator[None]:
        """Afterwards, no screen is sent or asks for anything, and each must catch up by itself."""
        busy = True

        async def keep_busy(room: Room) -> None:
            while busy:
                await room.act()
                await asyncio.sleep(room.chance.expovariate(1 / THINKING_SECONDS))

        players = asyncio.gather(*map(keep_busy, self.rooms))
        await self.progress()
        yield
        await self.progress()
        busy = False
        await asyncio.wait_for(players, 60)
        await self.check_screens()
        self.check_rows()

    async def progress(self) -> None:
        before = {room: room.done for room in self.rooms}
        await until(lambda: all(r.done > done for r, done in before.items()), 60, "play stopped")

    def order_export(self) -> str:
        self.exports.append(self.debrief.call("POST", "exports/", format="pdf")["id"])
        return self.exports[-1]

    async def check_screens(self) -> None:
        for screen in self.screens:
            url = self.chance.choice(self.urls)
            await until(lambda: screen.matches(url), 20, f"{screen.path} did not catch up")  # noqa: B023

    def check_rows(self) -> None:
        rows = self.deployment.query("SELECT request_id FROM sessions_app_entry WHERE move <> ''")
        stored = Counter(request for (request,) in rows if request)
        accepted = Counter(request for room in self.tables for request in room.accepted)
        if stored != accepted:
            lost, extra = (accepted - stored).total(), (stored - accepted).total()
            raise Loss(f"{lost} acknowledged moves are missing, and {extra} others were stored")
        rows = self.deployment.query(
            'SELECT participant_id, "values", revision FROM debrief_answer'
        )
        answers = {who: json.loads(v) if isinstance(v, str) else v for who, v, _saves in rows}
        if answers != self.debrief.answers or sum(row[2] for row in rows) != self.debrief.count:
            raise Loss("the stored answers are not those that were acknowledged, once each")

    async def check_from_cold(self) -> None:
        """A new process has only the logs, so what it draws is their replay."""
        await until(self._exports_are_made, 90, "an export was never made")
        await asyncio.sleep(3)  # for the last timers
        await self.check_screens()
        before = [screen.showing() for screen in self.screens]
        for web in self.deployment.webs:
            web.kill()
        await until(lambda: not any(s.socket for s in self.screens), 20, "a socket stayed open")
        for web in self.deployment.webs:
            await asyncio.to_thread(web.start)
        await until(
            lambda: before == [s.showing() for s in self.screens if s.socket],
            REPLAY_SECONDS,
            "a log replays to something other than its screens",
        )
        for table in self.tables:
            table.call("POST", "reveal/")
            replay(msgspec.convert(table.call("GET", "tables/1/script/"), Script))  # all legal
        for export in self.exports:
            for url in self.urls:
                file = self.school.http.get(f"{url}/api/v1/exports/{export}/file/")
                if not file.content.startswith(b"%PDF"):
                    raise Loss("an export could not be fetched from every process")

    async def close(self) -> None:
        await asyncio.gather(*(screen.close() for screen in self.screens))

    def _exports_are_made(self) -> bool:
        states = self.deployment.query("SELECT status FROM debrief_export")
        return states == [("done",)] * len(self.exports)
