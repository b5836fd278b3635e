"""The tables and debriefs that are kept busy, and what each has been told was saved."""

import asyncio
import random
from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from benchmarks.client import School
from benchmarks.faults.screens import Screen
from benchmarks.moves import Game, random_move, sentence


class Room:
    def __init__(self, school: School, urls: Sequence[str], game: Game, seed: str) -> None:
        self.school, self.game, self.chance = school, game, random.Random(seed)
        self.session, self.keys = school.start_session(
            game.seats, scenario=game.scenario, relaxed=True, play_minutes=180
        )
        ways = {seat: ("/play/live", f"aside_seat={key}") for seat, key in self.keys.items()}
        ways[game.host] = (f"/sessions/{self.session}/run/live", school.cookie)
        self.screens = {
            seat: Screen(urls, *way, random.Random(seed + seat)) for seat, way in ways.items()
        }
        self.accepted: set[str] = set()
        self.answers: dict[int, list[str]] = {}

    def call(self, method: str, path: str, **body: object) -> Any:
        return self.school.call(method, f"sessions/{self.session}/{path}", **body)

    async def act(self) -> None:
        """Chosen from a screen that may be behind, so some moves are rightly refused."""
        frame = self.screens[self.game.host].frame
        if frame.get("offers"):
            move = random_move(
                self.chance, self.game, frame["offers"], frame["context"], endless=True
            )
            await self.send(self.screens[move["by"]], {"do": "move", "move": move})

    async def send(self, screen: Screen, command: dict[str, Any]) -> bool:
        command = {"id": uuid4().hex} | command
        error = (await screen.send(command)).get("error")
        if not error:
            self.accepted.add(command["id"])
        return not error

    @property
    def done(self) -> int:
        return len(self.accepted)


class Debrief(Room):
    def begin(self) -> None:
        self.call("POST", "stop/")
        phases = self.call("PUT", "debrief/phase/", position=2)["phases"]
        self.prompt = next(p["id"] for p in phases[2]["prompts"] if p["kind"] == "text")
        self.people = {p["roles"][0]: p["id"] for p in self.call("GET", "participants/")}
        self.count = 0

    async def act(self) -> None:
        seat, values = self.chance.choice(self.game.seats), [sentence(self.chance)]
        command = {"id": uuid4().hex, "do": "answer", "prompt": self.prompt, "values": values}
        reply = await self.screens[seat].send(command)
        assert "error" not in reply, reply
        self.answers[self.people[seat]], self.count = values, self.count + 1
        await asyncio.sleep(0.2)

    @property
    def done(self) -> int:
        return self.count
