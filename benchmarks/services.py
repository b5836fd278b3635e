"""Real PostgreSQL and Redis servers, each on a loopback port and in a folder of its own."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

import psycopg

Found = TypeVar("Found")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


def accepts(port: int, host: str = "127.0.0.1") -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


def eventually(check: Callable[[], Found], seconds: float = 60, pause: float = 0.02) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"It had not happened after {seconds} seconds.")
        time.sleep(pause)
    return found


def find_program(name: str) -> str | None:
    """Debian keeps servers off an ordinary PATH."""
    folders = [
        os.environ["PATH"],
        "/usr/sbin",
        *map(str, Path("/usr/lib/postgresql").glob("*/bin")),
    ]
    return shutil.which(name, path=os.pathsep.join(folders))


class Program(ABC):
    """One child process, which runs for the length of a `with` block."""

    process: subprocess.Popen[bytes]

    @abstractmethod
    def start(self) -> None: ...

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


class Redis(Program):
    """It saves nothing, so a restart loses whatever was queued."""

    def __init__(self) -> None:
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start(self) -> None:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(lambda: accepts(self.port))


class PostgreSQL:
    def __init__(self, *, durable: bool = True) -> None:
        self.port, self.durable, self._names = free_port(), durable, itertools.count()
        self.folder = Path(tempfile.mkdtemp(prefix="aside-postgresql-"))
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-Upostgres", "-Atrust", "-EUTF8", "--no-locale", "--no-sync")

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync={int(self.durable)}"
        self._run("pg_ctl", "start", "-l", str(self.folder / "log"), "-o", options)

    def crash(self) -> None:
        self._run("pg_ctl", "stop", "-m", "immediate")

    def new_database(self) -> str:
        name = f"aside{next(self._names)}"
        self.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def execute(self, *statements: Any) -> None:
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)

    def _url(self, database: str) -> str:
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def _run(self, program: str, *words: str) -> None:
        command = [find_program(program) or program, "-D", str(self.folder / "data"), *words]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.crash()
        shutil.rmtree(self.folder)
