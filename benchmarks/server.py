"""A real `aside serve` on a loopback port of its own, for benchmarks and browser tests."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import httpx


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


class AsideServer:
    def __init__(self, folder: Path, env: Mapping[str, str] | None = None) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data = folder / "data"
        self.output = folder / "output.txt"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("ASIDE_", "DJANGO_", "REDIS_", "EMAIL_"))
        }
        self.env = {**inherited, "ASIDE_DATA": str(self.data), **(env or {})}

    def start(self) -> None:
        command = [sys.executable, "-m", "aside", "--no-browser", "--port", str(self.port)]
        with self.output.open("a") as output:
            self.process = subprocess.Popen(command, env=self.env, stdout=output, stderr=output)
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                httpx.get(f"{self.url}/health", trust_env=False).raise_for_status()
                return
            except httpx.TransportError:
                time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"Aside did not start:\n{self.output.read_text()}")

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(timeout=30)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    @property
    def setup_link(self) -> str:
        link: str = re.findall(r"http\S+/setup/\S+", self.output.read_text())[0]
        return link

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
