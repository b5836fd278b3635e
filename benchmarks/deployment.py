"""A whole installation, in either mode."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Self

import psycopg

from benchmarks.server import AsideProcess, AsideServer
from benchmarks.services import PostgreSQL, Redis


class Deployment(ExitStack):
    """Scaled, it is PostgreSQL, Redis, a worker, beat and `webs` web processes."""

    def __init__(self, folder: Path, *, scaled: bool, webs: int = 2, **env: str) -> None:
        super().__init__()
        self.folder, self.scaled, self.env = folder, scaled, env
        self._count = webs if scaled else 1

    def __enter__(self) -> Self:
        with ExitStack() as started:
            if self.scaled:
                self.postgresql = started.enter_context(PostgreSQL())
                self.redis = started.enter_context(Redis())
                self.env |= {
                    "DATABASE_URL": self.postgresql.new_database(),
                    "REDIS_URL": self.redis.url,
                }
                self.worker = started.enter_context(AsideProcess(self.folder, self.env, "worker"))
                self.beat = started.enter_context(AsideProcess(self.folder, self.env, "beat"))
            self.webs = [
                started.enter_context(AsideServer(self.folder, self.env))
                for _ in range(self._count)
            ]
            self.push(started.pop_all())
        return self

    def query(self, sql: Any) -> list[Any]:
        """Straight from the database, past every cache."""
        if self.scaled:
            with psycopg.connect(self.env["DATABASE_URL"]) as connection:
                cursor = connection.execute(sql)
                return cursor.fetchall() if cursor.description else []
        file = (self.webs[0].data / "aside.sqlite3").as_uri()
        with closing(sqlite3.connect(f"{file}?mode=ro", uri=True, timeout=20)) as database:
            return database.execute(sql).fetchall()
