"""Aside, through the pages, sockets and payloads that browsers use."""

import asyncio
import json
import random
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any
from uuid import uuid4

import msgspec
import picows

from benchmarks.client import School
from benchmarks.deployment import Deployment
from benchmarks.live.contender import SCREENS, Contender, Student, Table, browser, connect
from benchmarks.moves import GAMES, Game, Offers, random_move


class Heard(msgspec.Struct):
    stage: str
    line: int = 0
    offers: Offers = {}
    context: dict[str, int] = {}
    reply: dict[str, Any] | None = None


_decoder = msgspec.json.Decoder(Heard)


class AsideTable(Table):
    """Five students' screens, then the facilitator's."""

    def __init__(
        self, school: School, game: Game, session: str, keys: dict[str, str], seed: float
    ) -> None:
        super().__init__()
        self.school, self.game, self.session, self.keys = school, game, session, keys
        self.seats, self.chance = [*game.seats, game.host], random.Random(seed)
        self.frames = [Heard("")] * SCREENS
        self.answer: Heard | None = Heard("", line=1, reply={})

    async def connect(self) -> None:
        ways = [("/play/live", f"aside_seat={self.keys[seat]}") for seat in self.game.seats]
        ways.append((f"/sessions/{self.session}/run/live", self.school.cookie))
        for number, (path, cookie) in enumerate(ways):
            hear = partial(self._hear, number)
            self.screens.append(await connect(self.school.server.url, path, hear, cookie))
        await self.everyone_has_it

    def choose(self) -> tuple[int, bytes]:
        host, self.answer = self.frames[-1], None
        move = random_move(self.chance, self.game, host.offers, host.context)
        command = {"do": "move", "id": uuid4().hex, "table": 1, "move": move}
        return self.seats.index(move["by"]), msgspec.json.encode(command)

    def _hear(self, screen: int, text: bytes) -> None:
        frame = self.frames[screen] = _decoder.decode(text)
        self.over |= frame.stage != "play"
        if frame.reply:
            self.answer = frame
        if self.answer and all(each.line >= self.answer.line for each in self.frames):
            reply, self.answer = self.answer.reply or {}, None
            if reply.get("code") in ("too_fast", "log_full", "retry"):
                self.everyone_has_it.set_exception(RuntimeError(reply["error"]))
            else:
                self.everyone_has_it.set_result("error" not in reply)


class Aside(Contender):
    def __init__(self, deployment: Deployment, chance: random.Random) -> None:
        self.deployment, self.chance, self.server = deployment, chance, deployment.webs[0]
        self.school, self.pid = School(self.server), self.server.process.pid
        self.game, self.played = "screwed", 0  # how new tables start

    async def tables(self, count: int) -> Sequence[Table]:
        seeded = await asyncio.to_thread(self._seed, count, self.played)
        game = GAMES[self.game]
        return [
            AsideTable(self.school, game, session, keys, self.chance.random())
            for session, keys in seeded
        ]

    def put_away(self, tables: Sequence[Table]) -> None:
        super().put_away(tables)
        for table in tables:
            assert isinstance(table, AsideTable)
            self.school.call("POST", f"sessions/{table.session}/end/")

    def restart(self) -> None:
        self.server.kill()
        self.server.start()
        self.pid = self.server.process.pid

    def moves_stored(self) -> int:
        rows = "sessions_app_entry WHERE move <> '' AND request_id IS NOT NULL"
        count: int = self.deployment.query(f"SELECT count(*) FROM {rows}")[0][0]
        return count

    async def open_class(self, size: int) -> tuple[list[Student], list[picows.WSTransport]]:
        names = "\n".join(f"Student{number}" for number in range(size))
        group = self.school.call("POST", "groups/", name="Sample class", names=names)["id"]
        opened = self.school.open_session(group=group, scenario=GAMES[self.game].scenario)
        lobby = await self._first_frame(f"/sessions/{opened['id']}/run/live", self.school.cookie)
        people = self.school.call("GET", f"join/{opened['code']}/")
        return [partial(self._join, opened["code"], each["id"]) for each in people], [lobby]

    def store_moves(self, count: int) -> None:
        for session, _keys in self._seed(count // 1_000, 1_000):
            self.school.call("POST", f"sessions/{session}/end/")

    async def export(self) -> bytes:
        order = {
            "kind": "moves",
            "format": "csv",
            "first_day": "2020-01-01",
            "last_day": "2040-01-01",
        }
        return await asyncio.to_thread(self.school.export, "exports/", **order)

    async def _join(self, code: str, participant: int) -> picows.WSTransport:
        """The list of names, choosing one, the page that it leads to, and its socket."""
        async with browser(self.server.url) as student:
            names = await (await student.get(f"/join/{code}/")).text()
            token = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', names)[0]
            choice = {"participant": participant, "csrfmiddlewaretoken": token}
            await (await student.post(f"/join/{code}/", data=choice)).read()
            key = next(each.value for each in student.cookie_jar if each.key == "aside_seat")
            return await self._first_frame("/play/live", f"aside_seat={key}")

    async def _first_frame(self, path: str, cookie: str) -> picows.WSTransport:
        frames = asyncio.Queue[bytes]()
        socket = await connect(self.server.url, path, frames.put_nowait, cookie)
        if (stage := _decoder.decode(await frames.get()).stage) != "open":
            raise RuntimeError(f"A screen that had joined was shown {stage!r}.")
        return socket

    def _seed(self, count: int, played: int) -> Any:
        words = (self.school.group, self.game, count, played, self.chance.randrange(2**32))
        command = [sys.executable, "-m", "benchmarks.seeding", *map(str, words)]
        return json.loads(subprocess.check_output(command, env=self.server.env))
