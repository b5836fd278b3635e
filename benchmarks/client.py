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

from benchmarks.server import AsideServer

VOICES = ("romeo", "othello", "hamlet", "lady_macbeth", "falstaff")
ACCOUNT = {"email": "sample@example.org", "password": "a sample password"}
WORDS = "maybe they are all looking at me so I should just ask wait leave laugh first".split()  # noqa: SIM905
# Closing moves are rare, so that scenes fill up as they do in a classroom.
WEIGHTS = {
    "consequences": 0.6,
    "abandon": 0.01,
    "timeout": 0.05,
    "end": 0,
    "join": 0,
    "no": 0.3,
    "roll": 2,
    "settle": 2,
}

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

    async def socket(self, path: str, cookie: str) -> ClientConnection:
        return await connect(
            self.server.url.replace("http", "ws") + path,
            origin=Origin(self.server.url),
            additional_headers={"Cookie": cookie},
            proxy=None,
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
        move = random_move(self.random, self.offers, self.context)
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


def random_move(
    chance: random.Random, offers: dict[str, list[str]], context: dict[str, int]
) -> dict[str, Any]:
    names = [name for name in offers if ":" not in name]
    name = chance.choices(names, [WEIGHTS.get(name, 1) for name in names])[0]
    seat = chance.choice(offers[name])
    choices = [
        key.removeprefix(f"{name}:")
        for key, seats in offers.items()
        if key.startswith(f"{name}:") and seat in seats
    ]
    move: dict[str, Any] = {"move": name, "by": seat, "context": context}
    if name in ("scene", "open", "build", "challenge", "consequences"):
        move["text"] = " ".join(chance.choices(WORDS, k=chance.randint(4, 18)))
    if name == "challenge":
        move["keep"] = [int(number) for number in choices if chance.random() < 0.5]
    elif name == "object":
        move["thought"] = int(chance.choice(choices))
    elif name == "spend":
        move["on"] = chance.choice(choices)
    elif name == "side":
        move["for"] = chance.random() < 0.5
    return move
