"""Times live moves against a real server with default settings: `python -m benchmarks.live`."""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.client import School, Table
from benchmarks.server import AsideServer


async def turn(school: School, tables: int, moves: int, seed: int) -> dict[str, float]:
    """Every table makes its next move as soon as all six screens have the last."""
    playing = [Table(school, seed * 1000 + number) for number in range(tables)]
    for table in playing:
        await table.connect()

    async def play(table: Table) -> list[float]:
        return [await table.move() for _ in range(moves)]

    server = psutil.Process(school.server.process.pid)
    cpu, started = sum(server.cpu_times()[:2]), time.perf_counter()
    by_table = await asyncio.gather(*map(play, playing))
    elapsed, cpu = time.perf_counter() - started, sum(server.cpu_times()[:2]) - cpu
    for table in playing:
        await table.close()
    times = [seconds * 1000 for one_table in by_table for seconds in one_table]
    return {
        "median_ms": statistics.median(times),
        "p95_ms": statistics.quantiles(times, n=20)[-1],
        "moves_per_second": len(times) / elapsed,
        "server_cpu_ms_per_move": cpu * 1000 / len(times),
        "server_memory_mb": server.memory_info().rss / 2**20,
    }


async def measure(school: School, turns: int) -> dict[str, dict[str, float]]:
    await turn(school, tables=1, moves=100, seed=0)  # warm up
    results = {}
    for name, tables, moves in (("one_table", 1, 600), ("twenty_tables", 20, 150)):
        runs = [await turn(school, tables, moves, seed) for seed in range(1, turns + 1)]
        results[name] = {
            key: round(statistics.median(run[key] for run in runs), 2) for key in runs[0]
        }
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=5, help="take the median of this many")
    turns = parser.parse_args().turns
    with tempfile.TemporaryDirectory() as folder, AsideServer(Path(folder)) as server:
        print(json.dumps(asyncio.run(measure(School(server), turns)), indent=2))


if __name__ == "__main__":
    main()
