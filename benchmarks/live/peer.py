"""oTree, in an environment of its own because it pins old libraries, running `otree_project`."""

import asyncio
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Self

import httpx
import msgspec
import picows
import psycopg

from benchmarks.live.contender import SCREENS, Contender, Student, Table, browser, connect
from benchmarks.moves import sentence
from benchmarks.services import accepts, eventually, free_port

PACKAGES = ("otree==6.0.15", "psycopg2-binary")
ENVIRONMENT = Path(sys.prefix) / "otree"


def _install() -> None:
    if not (ENVIRONMENT / "bin/otree").exists():
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.check_call([*uv, "venv", "--clear", "--python", sys.executable, ENVIRONMENT])
        subprocess.check_call([*uv, "pip", "install", "--python", ENVIRONMENT, *PACKAGES])


async def _join(url: str, session: str, code: str, hear: Any = len) -> picows.WSTransport:
    async with browser(url) as student:
        await (await student.get(f"/InitializeParticipant/{code}")).read()
    page = f"participant_code={code}&page_name=Table&page_index=1&session_code={session}"
    return await connect(url, f"/live?{page}", hear)


class OTreeTable(Table):
    def __init__(self, url: str, session: str, codes: list[str], seed: float) -> None:
        super().__init__()
        self.url, self.session, self.codes, self.chance = url, session, codes, random.Random(seed)
        self.heard = 0

    async def connect(self) -> None:
        self.screens = [await _join(self.url, self.session, c, self._hear) for c in self.codes]

    def choose(self) -> tuple[int, bytes]:
        self.heard = 0
        move = {"move": "build", "text": sentence(self.chance)}
        return self.chance.randrange(SCREENS), msgspec.json.encode(move)

    def _hear(self, text: bytes) -> None:
        self.heard += 1
        if self.heard == SCREENS:
            self.everyone_has_it.set_result(msgspec.json.decode(text)["otree_success"])


class OTree(Contender):
    def __init__(self, folder: Path, chance: random.Random, database: str | None) -> None:
        self.folder, self.chance, self.database = folder / "otree", chance, database
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self) -> Self:
        _install()
        shutil.copytree(Path(__file__).with_name("otree_project"), self.folder)
        (self.folder / "_static").mkdir()
        self._start()
        return self

    def restart(self) -> None:
        self.__exit__()
        self._start()

    def _start(self) -> None:
        env = {"PATH": str(ENVIRONMENT / "bin"), "OTREE_PRODUCTION": "1"}
        if self.database:
            env["DATABASE_URL"] = self.database
        with (self.folder / "output.txt").open("w") as output:
            self.process = subprocess.Popen(
                ["otree", "prodserver", f"127.0.0.1:{self.port}"],
                cwd=self.folder,
                env=env,
                stdout=output,
                stderr=output,
                start_new_session=True,  # it starts a worker, which has to stop with it
            )
        self.pid = self.process.pid
        eventually(lambda: accepts(self.port))
        httpx.get(f"{self.url}/api/otree_version", trust_env=False).raise_for_status()

    def __exit__(self, *_: object) -> None:
        os.killpg(self.pid, signal.SIGKILL)
        self.process.wait()

    async def tables(self, count: int) -> Sequence[Table]:
        return [
            OTreeTable(self.url, *self._session(SCREENS), self.chance.random())
            for _table in range(count)
        ]

    def moves_stored(self) -> int:
        with self._connect() as database:
            count: int = database.execute("SELECT count(*) FROM relay_move").fetchone()[0]
        return count

    async def open_class(self, size: int) -> tuple[list[Student], list[picows.WSTransport]]:
        session, codes = self._session(size)
        return [partial(_join, self.url, session, code) for code in codes], []

    def store_moves(self, count: int) -> None:
        self._session(600)
        rows = ((1 + number % 600, sentence(self.chance)) for number in range(count))
        insert = "INSERT INTO relay_move (player_id, move, text) VALUES (?, 'build', ?)"
        with self._connect() as database, database:
            database.executemany(insert, rows)

    async def export(self) -> bytes:
        get = partial(httpx.get, trust_env=False, timeout=600)
        answer = await asyncio.to_thread(get, f"{self.url}/api/export_app_custom?app=relay")
        return answer.raise_for_status().content

    def _session(self, size: int) -> tuple[str, list[str]]:
        with httpx.Client(base_url=f"{self.url}/api/", trust_env=False, timeout=600) as api:
            wanted = {"session_config_name": "relay", "num_participants": size}
            code = api.post("sessions", json=wanted).json()["code"]
            people = api.post(f"get_session/{code}", json={}).json()["participants"]
        return code, [person["code"] for person in people]

    def _connect(self) -> Any:
        if self.database:
            return psycopg.connect(self.database)
        return closing(sqlite3.connect(self.folder / "db.sqlite3", timeout=20))
