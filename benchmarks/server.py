"""Real `aside` processes on loopback ports of their own, for benchmarks and tests."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import httpx

from benchmarks.services import Program, accepts, eventually, free_port


class AsideProcess(Program):
    """Processes in one folder share its data folder and its output."""

    def __init__(self, folder: Path, env: Mapping[str, str] | None = None, *words: str) -> None:
        self.data, self.output, self.words = folder / "data", folder / "output.txt", words
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(
                ("ASIDE_", "DJANGO_", "REDIS_", "EMAIL_", "DATABASE_", "PYTHONDONTWRITE")
            )
        }
        self.env = {**inherited, "ASIDE_DATA": str(self.data), **(env or {})}

    def start(self) -> None:
        command = [sys.executable, "-m", "aside", *self.words]
        with self.output.open("a") as output:
            self.process = subprocess.Popen(command, env=self.env, stdout=output, stderr=output)

    def run(self, *words: object) -> subprocess.CompletedProcess[str]:
        """Another command, with the same settings."""
        command = [sys.executable, "-m", "aside", *map(str, words)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=600)

    @property
    def setup_link(self) -> str:
        links: list[str] = re.findall(r"http\S+/setup/\S+", self.output.read_text())
        return links[0] if links else ""

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(timeout=30)


class AsideServer(AsideProcess):
    def __init__(self, folder: Path, env: Mapping[str, str] | None = None) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__(folder, env, "--no-browser", "--port", str(self.port))

    def start(self) -> None:
        super().start()
        eventually(lambda: self._is_up() or self.process.poll() is not None, 120)
        if self.process.poll() is not None:
            raise RuntimeError(f"Aside did not start:\n{self.output.read_text()}")

    def _is_up(self) -> bool:
        try:
            return (
                accepts(self.port) and httpx.get(f"{self.url}/health", trust_env=False).is_success
            )
        except httpx.TransportError:
            return False
