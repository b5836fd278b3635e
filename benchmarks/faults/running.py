import asyncio
import tempfile
from pathlib import Path

from benchmarks.deployment import Deployment
from benchmarks.faults.harness import Harness, Loss
from benchmarks.faults.injecting import FAULTS
from benchmarks.moves import WORDS


def run(*, scaled: bool, tables: int, seed: int, short: bool) -> dict[str, int]:
    """How often each fault was injected, and what was saved meanwhile. Any loss raises."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Deployment(Path(folder), scaled=scaled) as running,
    ):
        found = asyncio.run(_run(running, tables, seed, short))
        log = running.webs[0].output.read_text()
    if "Student0" in log or any(f"{a} {b}" in log for a in WORDS[:5] for b in WORDS[:5]):
        raise Loss("a name or a student's words reached the log")
    return found


async def _run(deployment: Deployment, tables: int, seed: int, short: bool) -> dict[str, int]:
    harness, found = Harness(deployment, tables, seed), {}
    for inject, times, only_scaled in FAULTS:
        if deployment.scaled or not only_scaled:
            found[inject.__name__] = min(times, 1 + times // 25) if short else times
            async with harness.playing():
                for _time in range(found[inject.__name__]):
                    await inject(harness)
            print(f"{inject.__name__} × {found[inject.__name__]}: nothing lost", flush=True)
    await harness.check_from_cold()
    await harness.close()
    moves = sum(table.done for table in harness.tables)
    return found | {
        "moves": moves,
        "answers": harness.debrief.done,
        "exports": len(harness.exports),
    }
