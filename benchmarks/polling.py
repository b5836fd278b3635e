"""Tables with no WebSockets: each screen asks every two seconds, and each table moves as often."""

import argparse
import asyncio
import json
import random
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any
from uuid import uuid4

import aiohttp
import psutil
import uvloop

from benchmarks.client import School
from benchmarks.moves import GAMES, Game, random_move
from benchmarks.server import AsideServer

EVERY, ROUNDS = 2, 10


async def play(school: School, tables: list[tuple[Game, str, dict[str, str]]]) -> list[float]:
    times: list[float] = []
    csrf, started = school.http.cookies["aside_csrf"], time.perf_counter()

    async def post(path: str, cookie: str, due: float, **command: object) -> Any:
        await asyncio.sleep(due - time.perf_counter())
        headers = {"Cookie": f"{cookie}; aside_csrf={csrf}", "X-CSRFToken": csrf}
        answer = await http.post(path, json={"id": uuid4().hex, **command}, headers=headers)
        frame = await answer.json()
        times.append(time.perf_counter() - due)
        if frame["stage"] != "play" or "error" in frame["reply"]:
            raise RuntimeError(frame["reply"])
        return frame

    def turns(chance: random.Random) -> list[float]:
        first = started + chance.uniform(0, EVERY)
        return [first + EVERY * turn for turn in range(ROUNDS)]

    async def student(key: str) -> None:
        for due in turns(random.Random(key)):
            await post("/play/live", f"aside_seat={key}", due, do="sync")

    async def facilitator(game: Game, session: str) -> None:
        chance, way = random.Random(session), (f"/sessions/{session}/run/live", school.cookie)
        for due in turns(chance):
            frame = await post(*way, due, do="sync")
            move = random_move(chance, game, frame["offers"], frame["context"], endless=True)
            await post(*way, due + EVERY / 2, do="move", move=move)

    async with aiohttp.ClientSession(school.server.url, raise_for_status=True) as http:
        screens = [student(key) for _game, _session, keys in tables for key in keys.values()]
        await asyncio.gather(*screens, *(facilitator(game, session) for game, session, _ in tables))
    return times


parser = argparse.ArgumentParser(prog="python -m benchmarks.polling", description=__doc__)
parser.add_argument("--tables", type=int, default=30)
games = [[*GAMES.values()][number % 2] for number in range(parser.parse_args().tables)]
with tempfile.TemporaryDirectory() as folder, AsideServer(Path(folder)) as server:
    school, process = School(server), psutil.Process(server.process.pid)
    begun = [(g, *school.start_session(g.seats, scenario=g.scenario, relaxed=True)) for g in games]
    process.cpu_percent()
    taken = [1000 * each for each in uvloop.run(play(school, begun))]
    figures = {
        "median_ms": statistics.median(taken),
        "p95_ms": statistics.quantiles(taken, n=20)[-1],
    }
    figures |= {"tables": len(games), "percent_of_a_core": process.cpu_percent()}
    print(json.dumps({name: round(figure, 1) for name, figure in figures.items()}))
