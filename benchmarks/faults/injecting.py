"""The faults. Each is given a harness whose rooms are in play."""

import asyncio
import json
import random
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple
from uuid import uuid4

import psutil

from benchmarks.client import open_socket
from benchmarks.faults.harness import Harness, Loss, until
from benchmarks.faults.screens import BROKEN, Screen
from benchmarks.server import AsideProcess, AsideServer
from benchmarks.services import eventually

FLOOD, MOST_GROWTH = 20_000, 50 * 2**20


async def _restart(process: AsideProcess) -> None:
    process.kill()
    await asyncio.to_thread(process.start)


async def kill_web(harness: Harness) -> None:
    await asyncio.sleep(harness.chance.uniform(0, 0.5))
    await _restart(harness.chance.choice(harness.deployment.webs))
    await harness.progress()


async def kill_worker_in_an_export(harness: Harness) -> None:
    deployment = harness.deployment
    worker = deployment.worker if deployment.scaled else deployment.webs[0]
    for _try in range(10):  # an export can finish before the signal lands
        export = harness.order_export()
        asking = f"SELECT status FROM debrief_export WHERE CAST(id AS TEXT) LIKE '{export[:8]}%'"
        await asyncio.to_thread(eventually, lambda: deployment.query(asking) != [("queued",)])  # noqa: B023
        worker.kill()
        caught = deployment.query(asking) == [("running",)]
        await asyncio.to_thread(worker.start)
        if caught:
            return
    raise RuntimeError("No export was caught half-made.")


async def kill_beat(harness: Harness) -> None:
    await _restart(harness.deployment.beat)


async def stop_redis(harness: Harness) -> None:
    """With one export in the queue that dies with it, and one that can't be queued at all."""
    deployment = harness.deployment
    deployment.worker.kill()
    harness.order_export()
    deployment.redis.kill()
    deployment.worker.start()
    harness.order_export()
    for _round in range(3):
        await harness.progress()
    await asyncio.to_thread(deployment.redis.start)


async def crash_postgresql(harness: Harness) -> None:
    await asyncio.to_thread(harness.deployment.postgresql.crash)
    await asyncio.sleep(harness.chance.uniform(0.5, 3))
    await asyncio.to_thread(harness.deployment.postgresql.start)
    await harness.progress()


async def fill_the_disk(harness: Harness) -> None:
    """SQLite's process may write no file. PostgreSQL turns read-only, as a hosted one does."""
    deployment = harness.deployment

    def set_full(full: bool) -> None:
        if deployment.scaled:
            setting = f"ALTER SYSTEM SET default_transaction_read_only = {int(full)}"
            deployment.postgresql.execute(setting, "SELECT pg_reload_conf()")
        else:
            limits = (1 if full else psutil.RLIM_INFINITY, psutil.RLIM_INFINITY)
            psutil.Process(deployment.webs[0].process.pid).rlimit(psutil.RLIMIT_FSIZE, limits)

    def told() -> int:
        return sum(screen.held_back for screen in harness.screens)

    before = told()
    set_full(True)
    await until(lambda: told() > before + 20, 30, "nobody was told that it could not be saved")
    set_full(False)


async def never_read(harness: Harness) -> None:
    """It asks for frame after frame, at a table of its own, and reads none."""
    web, (_session, keys) = harness.deployment.webs[0], harness.school.start_session()
    server, line = psutil.Process(web.process.pid), socket.socket()
    memory = server.memory_info().rss
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    line.connect(("127.0.0.1", web.port))
    deaf = await open_socket(web.url, "/play/live", f"aside_seat={keys['romeo']}", sock=line)
    deaf.transport.pause_reading()
    with suppress(*BROKEN):
        async with asyncio.timeout(10):
            for number in range(FLOOD):
                await deaf.send(json.dumps({"id": f"{number:060}", "do": "sync"}))
    for _round in range(3):
        await harness.progress()
    if server.memory_info().rss - memory > MOST_GROWTH:
        raise Loss("a client that never reads made the server's memory grow")
    deaf.transport.abort()


async def race(harness: Harness) -> None:
    """Through two processes at once: one move sent twice, then two moves that exclude each other.

    Meanwhile both processes have screens, and so alarms, at a table with one-second timers.
    """
    session, _keys = harness.school.start_session(relaxed=True)
    cookie, chance, book = harness.school.cookie, random.Random(0), harness.tables[-1]
    urls = harness.urls[0], harness.urls[-1]
    pair = [Screen([url], f"/sessions/{session}/run/live", cookie, chance) for url in urls]
    pair_at_timer = [
        Screen([url], f"/sessions/{harness.timed.session}/run/live", cookie, chance) for url in urls
    ]
    for _round in range(20):
        opening = {"id": uuid4().hex, "do": "move", "move": {"by": "gm", "move": "scene"}}
        closing = {"do": "move", "move": {"by": "gm", "move": "abandon"}}
        twice = await asyncio.gather(*(book.send(screen, opening) for screen in pair))
        rivals = await asyncio.gather(*(book.send(screen, closing) for screen in pair))
        if not all(twice) or sum(rivals) != 1:
            raise Loss(f"a race went wrong: {twice}, then {rivals}")
    timed_out = "SELECT count(*) FROM sessions_app_entry WHERE seat = 'clock'"
    before = harness.deployment.query(timed_out)[0][0]
    await until(lambda: harness.deployment.query(timed_out)[0][0] > before, 90, "no timer ran out")
    await asyncio.gather(*(screen.close() for screen in pair + pair_at_timer))


async def start_a_second_copy(harness: Harness) -> None:
    web = harness.deployment.webs[0]
    (harness.deployment.folder / "other").mkdir(exist_ok=True)
    tries = {
        "can’t use port": (
            AsideServer(harness.deployment.folder / "other", harness.deployment.env),
            web.port,
        )
    }
    if not harness.deployment.scaled:
        tries["already running on"] = (web, AsideServer(harness.deployment.folder).port)
    for message, (copy, port) in tries.items():
        ended = await asyncio.to_thread(copy.run, "--no-browser", "--port", port)
        if not (ended.returncode and message in ended.stderr and "Traceback" not in ended.stderr):
            raise Loss(f"a second copy said: {ended.stderr}")


class Fault(NamedTuple):
    inject: Callable[[Harness], Awaitable[None]]
    times: int  # in the long run
    only_scaled: bool = False


FAULTS = [
    Fault(kill_web, 50),
    Fault(kill_worker_in_an_export, 3),
    Fault(kill_beat, 3, only_scaled=True),
    Fault(stop_redis, 3, only_scaled=True),
    Fault(crash_postgresql, 3, only_scaled=True),
    Fault(fill_the_disk, 3),
    Fault(never_read, 1),
    Fault(race, 3),
    Fault(start_a_second_copy, 1),
]
