"""Exits non-zero unless each limit is allowed, one more is refused, and neither breaks the cap."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil

from benchmarks.client import School
from benchmarks.limits.probes import Probes
from benchmarks.server import AsideServer

MEMORY, SECONDS = 768 * 2**20, 10
slowest = 0.0


def start_clock(request: httpx.Request) -> None:
    request.extensions["started"] = time.perf_counter()


def stop_clock(response: httpx.Response) -> None:
    global slowest
    slowest = max(slowest, time.perf_counter() - response.request.extensions["started"])


argparse.ArgumentParser(prog="python -m benchmarks.limits", description=__doc__).parse_args()
failures = 0
with tempfile.TemporaryDirectory() as folder, AsideServer(Path(folder)) as server:
    psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_DATA, (MEMORY, MEMORY))
    school = School(server, event_hooks={"request": [start_clock], "response": [stop_clock]})
    for name, limit, attempt in Probes(school).all():
        slowest = 0.0
        allowed, refused = attempt(limit), attempt(limit + 1)
        holds = allowed is None and refused is not None and slowest < SECONDS
        failures += not holds
        verdict = "holds" if holds else "FAILS"
        print(f"{verdict} {slowest:5.2f} s  {name}, {limit:,}: {allowed or refused}", flush=True)
sys.exit(bool(failures))
