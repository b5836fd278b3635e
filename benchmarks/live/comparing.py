"""Runs each workload on Aside and on oTree, and gives Aside's figure as a share of oTree's."""

import random
import statistics
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.deployment import Deployment
from benchmarks.live import workloads
from benchmarks.live.contender import Contender
from benchmarks.live.ours import Aside
from benchmarks.live.peer import OTree
from benchmarks.moves import GAMES

WORKLOADS = ["latency", "throughput", "tables", "join", "export", "memory", "postgresql", "start"]
# Where more is better, the target is a floor.
AT_MOST = {
    "latency": 0.5,
    "join": 0.5,
    "export": 0.33,
    "move_during_export": 0.25,
    "memory": 1,
    "start": 2,
}
AT_LEAST = {"throughput": 4, "tables": 4, "postgresql": 3}
LONG_GAME = 5_000
Pair = tuple[Aside, OTree]


class Result(NamedTuple):
    workload: str
    case: str
    unit: str
    aside: float
    otree: float

    @property
    def ratio(self) -> float:
        return round(self.aside / self.otree, 3)

    @property
    def margin(self) -> float:
        """1 or more if the target holds."""
        if self.workload in AT_MOST:
            return AT_MOST[self.workload] / self.ratio
        return self.ratio / AT_LEAST[self.workload]


async def compare(wanted: Collection[str], turns: int, seed: int) -> list[Result]:
    results = []
    for workload in wanted:
        with _both(random.Random(seed), scaled=workload == "postgresql") as pair:
            async for result in _run(workload, pair, turns):
                print(_row(result), file=sys.stderr, flush=True)
                results.append(result)
    return results


def summary(results: list[Result]) -> dict[str, object]:
    """Each ratio is that of its workload's worst case."""
    best_first = sorted(results, key=lambda result: -result.margin)
    return {
        "ratios": {result.workload: result.ratio for result in best_first},
        "missed": sorted({result.workload for result in results if result.margin < 1}),
        "cases": [result._asdict() | {"ratio": result.ratio} for result in results],
    }


def table(results: list[Result]) -> str:
    return "\n".join([f"{'':48}{'Aside':>9}{'oTree':>9}", *map(_row, results)])


def _row(result: Result) -> str:
    figures = f"{result.aside:9.1f}{result.otree:9.1f} {result.unit:8}{result.ratio:6.2f}×"
    return (
        f"{result.workload:20}{result.case:28}{figures}{'' if result.margin >= 1 else '  missed'}"
    )


@contextmanager
def _both(chance: random.Random, *, scaled: bool) -> Iterator[Pair]:
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
        ours = running.enter_context(Deployment(folder, scaled=scaled, webs=1))
        database = ours.postgresql.new_database() if scaled else None
        yield Aside(ours, chance), running.enter_context(OTree(folder, chance, database))


async def _run(workload: str, pair: Pair, turns: int) -> AsyncIterator[Result]:
    aside, _otree = pair
    in_turns = partial(_in_turns, pair, turns)
    if workload in ("latency", "throughput", "postgresql"):
        work = workloads.latency if workload == "latency" else workloads.throughput
        for aside.game in GAMES:
            for aside.played in [0] if workload == "postgresql" else [0, LONG_GAME]:
                case = f"{aside.game}, from move {aside.played:,}"
                unit = "ms" if workload == "latency" else "moves/s"
                yield Result(workload, case, unit, *await in_turns(work))
    elif workload == "tables":
        theirs = await workloads.tables_held(pair[1], 50)
        for aside.game in GAMES:
            ours = await workloads.tables_held(aside, 2 * theirs)
            yield Result(workload, aside.game, "tables", ours, theirs)
    elif workload == "join":
        for aside.game in GAMES:
            yield Result(workload, aside.game, "ms", *await in_turns(workloads.join))
    elif workload == "start":
        yield Result(workload, "until it answers", "ms", *await in_turns(workloads.start))
    elif workload == "memory":
        yield Result(workload, "600 sockets", "MB", *await _in_turns(pair, 1, workloads.memory))
    else:
        for contender in pair:
            contender.store_moves(workloads.EXPORTED)
        yield Result(workload, "100,000 moves", "ms", *await in_turns(workloads.export))
        slowest = await in_turns(workloads.slowest_move_during_export)
        yield Result("move_during_export", "the slowest", "ms", *slowest)


async def _in_turns(
    pair: Pair, turns: int, work: Callable[[Contender], Awaitable[float]]
) -> tuple[float, float]:
    taken = [[await work(contender) for contender in pair] for _turn in range(turns)]
    ours, theirs = map(statistics.median, zip(*taken, strict=True))
    return ours, theirs
