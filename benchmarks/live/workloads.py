"""The same steps for either server."""

import asyncio
import csv
import io
import random
import statistics
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import psutil

from benchmarks.live.contender import Contender, Table

MOVES_IN_SEQUENCE, BUSY_TABLES, BUSY_SECONDS = 300, 20, 3
MOVE_EVERY, HELD_FOR, SLOWEST_P95, STEP, MOST_TABLES = 2, 8, 0.25, 1.15, 3_000
CLASS, EXPORTED = 30, 100_000


@asynccontextmanager
async def seated(server: Contender, count: int) -> AsyncIterator[list[Table]]:
    """Afterwards, the rows are counted."""
    before, tables = server.moves_stored(), await more_tables(server, count)
    yield tables
    server.put_away(tables)
    await asyncio.sleep(0.3)  # oTree commits after it sends
    made, stored = sum(table.moves for table in tables), server.moves_stored() - before
    if made != stored:
        raise RuntimeError(f"{made} moves were acknowledged, but {stored} were stored.")


async def more_tables(server: Contender, count: int) -> list[Table]:
    tables = list(await server.tables(count))
    for table in tables:
        await table.connect()
    return tables


async def latency(server: Contender) -> float:
    async with seated(server, 1) as (table,):
        times = [await table.move() for _move in range(MOVES_IN_SEQUENCE) if not table.over]
    return 1000 * statistics.median(times)


async def throughput(server: Contender) -> float:
    async with seated(server, BUSY_TABLES) as tables:
        started = time.perf_counter()

        async def flat_out(table: Table) -> None:
            while time.perf_counter() < started + BUSY_SECONDS and not any(t.over for t in tables):
                await table.move()

        await asyncio.gather(*map(flat_out, tables))
        return sum(table.moves for table in tables) / (time.perf_counter() - started)


async def tables_held(server: Contender, start: int) -> int:
    """The most, in steps of 15%, before two tries in a row are too slow."""
    held = 0
    async with seated(server, start) as tables:
        while len(tables) < MOST_TABLES and (await _holds(tables) or await _holds(tables)):
            held = len(tables)
            tables += await more_tables(server, round(held * (STEP - 1)))
    return held


async def _holds(tables: Sequence[Table]) -> bool:
    times, started, chance = [], time.perf_counter(), random.Random(len(tables))

    async def play(table: Table) -> None:
        first = started + chance.uniform(0, MOVE_EVERY)
        for due in (first + wait for wait in range(0, HELD_FOR, MOVE_EVERY)):
            await asyncio.sleep(due - time.perf_counter())
            if not table.over:
                await table.move()
                times.append(time.perf_counter() - due)  # so a move that starts late counts as slow

    await asyncio.gather(*map(play, tables))
    return statistics.quantiles(times, n=20)[-1] < SLOWEST_P95


async def join(server: Contender) -> float:
    students, watching = await server.open_class(CLASS)
    started = time.perf_counter()
    sockets = await asyncio.gather(*(student() for student in students))
    elapsed = time.perf_counter() - started
    for socket in (*sockets, *watching):
        socket.disconnect()
    await asyncio.sleep(0.5)
    return 1000 * elapsed


async def export(server: Contender) -> float:
    started = time.perf_counter()
    content = await server.export()
    elapsed = time.perf_counter() - started
    if (rows := sum(1 for _row in csv.reader(io.StringIO(content.decode())))) <= EXPORTED:
        raise RuntimeError(f"The export has only {rows} rows.")
    return 1000 * elapsed


async def slowest_move_during_export(server: Contender) -> float:
    async with seated(server, 1) as (table,):
        await table.move()
        exporting, times = asyncio.create_task(server.export()), []
        while not exporting.done():
            await asyncio.sleep(0.02)
            times.append(await table.move())
        await exporting
    return 1000 * max(times)


async def memory(server: Contender) -> float:
    """Of all its processes, counting what they share just once, after every table has played."""
    server.restart()  # or Aside would still hold the API, which only this benchmark has called
    async with seated(server, 100) as tables:
        for _round in range(20):
            await asyncio.gather(*(table.move() for table in tables))
        first = psutil.Process(server.pid)
        return sum(each.memory_full_info().pss for each in (first, *first.children())) / 1e6


async def start(server: Contender) -> float:
    started = time.perf_counter()
    server.restart()
    return 1000 * (time.perf_counter() - started)
