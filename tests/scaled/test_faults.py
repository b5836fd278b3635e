import asyncio
import sqlite3
from contextlib import closing

import pytest

from benchmarks.deployment import Deployment
from benchmarks.faults.harness import Harness, Loss
from benchmarks.faults.injecting import FAULTS
from benchmarks.faults.running import run


@pytest.mark.parametrize("scaled", [False, True], ids=["default", "scaled"])
def test_no_fault_loses_a_move_or_an_answer(scaled):
    found = run(scaled=scaled, tables=4, seed=1, short=True)
    assert all(found[each.inject.__name__] for each in FAULTS if scaled or not each.only_scaled)
    assert min(found["moves"], found["answers"], found["exports"]) > 0


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("UPDATE sessions_app_entry SET request_id = NULL", "moves are missing"),
        ("UPDATE debrief_answer SET revision = revision + 1", "once each"),
        ("UPDATE sessions_app_entry SET words = '{\"text\": \"x\"}' WHERE move > ''", "replays to"),
    ],
    ids=["move", "answer", "replay"],
)
def test_the_harness_notices_a_loss(tmp_path, monkeypatch, damage, finding):
    monkeypatch.setattr("benchmarks.faults.harness.REPLAY_SECONDS", 3)

    async def play_then_damage(deployment):
        harness = Harness(deployment, tables=2, seed=1)
        async with harness.playing():
            await harness.progress()
        with closing(sqlite3.connect(tmp_path / "data/aside.sqlite3")) as database, database:
            database.execute(damage)
        harness.check_rows()
        await harness.check_from_cold()

    with Deployment(tmp_path, scaled=False) as deployment, pytest.raises(Loss, match=finding):
        asyncio.run(play_then_damage(deployment))
