"""Sets up tables through the API, then plays them through the sockets as browsers do."""

import asyncio
import itertools
import json
import random
import time
from collections.abc import Sequence
from typing import Any

import httpx
import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks.moves import GAMES, random_move
from benchmarks.server import AsideServer

VOICES = GAMES["screwed"].seats
ACCOUNT = {"email": "sample@example.org", "password": "a sample password"}

_request_ids = itertools.count()


class School:
    """One signed-in facilitator with one group."""

    def __init__(self, server: AsideServer) -> None:
        self.server = server
        self.http = httpx.Client(base_url=server.url, trust_env=False, timeout=60)
        key = server.setup_link.split("/")[-2]
        names = {"name": "Sample Teacher", "organisation": "Sample School"}
        token = self.call("POST", "setup/", key=key, **names, **ACCOUNT)["token"]
        self.http.headers["Authorization"] = f"Token {token}"
        csrf = self.http.get("/sign-in/").cookies["aside_csrf"]
        self.http.post("/sign-in/", data={**ACCOUNT, "csrfmiddlewaretoken": csrf})
        students = "\n".join(f"Student{number}" for number in range(len(VOICES)))
        self.group = self.call("POST", "groups/", name="Sample group", names=students)["id"]

    def call(self, method: str, path: str, **body: object) -> Any:
        response = self.http.request(method, f"/api/v1/{path}", json=body or None)
        return response.json() if response.raise_for_status().content else None

    def open_session(self, **plan: object) -> Any:
        usual = {
            "group": self.group,
            "scenario": "a-seat-at-lunch",
            "starts_at": "2030-01-01T10:00",
        }
        session = self.call("POST", "sessions/", **usual | plan)["id"]
        return self.call("POST", f"sessions/{session}/open/")

    def start_session(
        self, roles: Sequence[str] = VOICES, unheld: Sequence[str] = (), **plan: object
    ) -> tuple[str, dict[str, str]]:
        """A session in play, and each voice's seat key."""
        opened = self.open_session(**plan)
        session, code = opened["id"], opened["code"]
        keys = {}
        for voice, name in zip(roles, self.call("GET", f"join/{code}/"), strict=False):
            keys[voice] = self.call("POST", f"join/{code}/", participant=name["id"])["key"]
            self.call("PUT", f"sessions/{session}/tables/1/seats/{name['id']}/", roles=[voice])
        self.call("POST", f"sessions/{session}/start/", roles=unheld)
        return session, keys

    @property
    def cookie(self) -> str:
        return f"aside_staff={self.http.cookies['aside_staff']}"

    async def socket(self, path: str, cookie: str) -> ClientConnection:
        return await open_socket(self.server.url, path, cookie)


async def open_socket(url: str, path: str, cookie: str, **more: Any) -> ClientConnection:
    address, headers = url.replace("http", "ws") + path, {"Cookie": cookie}
    return await connect(
        address, origin=Origin(url), additional_headers=headers, proxy=None, **more
    )


class Table:
    """Six screens: the facilitator's and five students'."""

    def __init__(self, school: School, seed: int) -> None:
        self.school = school
        self.session, self.keys = school.start_session()
        self.random = random.Random(seed)
        self.screens: dict[str, ClientConnection] = {}
        self.offers: dict[str, list[str]] = {}
        self.context: dict[str, int] = {}
        self.moves = 0

    async def connect(self) -> None:
        cookie = f"aside_staff={self.school.http.cookies['aside_staff']}"
        for voice, key in self.keys.items():
            self.screens[voice] = await self.school.socket("/play/live", f"aside_seat={key}")
        # Last, because the facilitator's screen is sent a frame as each student connects.
        self.screens["gm"] = await self.school.socket(f"/sessions/{self.session}/run/live", cookie)
        await self._next_frames()

    async def move(self) -> float:
        """Make one random legal move, and return the seconds until the sixth screen had it."""
        move = random_move(self.random, GAMES["screwed"], self.offers, self.context)
        command = json.dumps(
            {"do": "move", "id": str(next(_request_ids)), "table": 1, "move": move}
        )
        started = time.perf_counter()
        await self.screens[move["by"]].send(command)
        frames = await self._next_frames()
        elapsed = time.perf_counter() - started
        if error := msgspec.json.decode(frames[move["by"]])["reply"].get("error"):
            raise RuntimeError(f"{move} was refused: {error}")
        self.moves += 1
        return elapsed

    async def close(self) -> None:
        await asyncio.gather(*(screen.close() for screen in self.screens.values()))
        self.school.call("POST", f"sessions/{self.session}/pause/")
        log = self.school.call("GET", f"sessions/{self.session}/tables/1/log/")
        stored = sum(bool(line["move"]) for line in log)
        if stored != self.moves:
            raise RuntimeError(f"{self.moves} moves were acknowledged, but {stored} were stored")

    async def _next_frames(self) -> dict[str, bytes]:
        frames = {seat: await screen.recv(decode=False) for seat, screen in self.screens.items()}
        frame = msgspec.json.decode(frames["gm"])
        self.offers, self.context = frame["offers"], frame["context"]
        return frames
