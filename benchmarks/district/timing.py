"""Both servers are up at once, and are asked in turns."""

import statistics
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks.client import School
from benchmarks.server import AsideServer

PARTS = ["reads", "exports", "commands"]
SLOWER_AT_MOST = 1.5
Job = tuple[str, Callable[[School], object], int]  # its name, what it does, and how many times
YEAR = {"first_day": str(date.today() - timedelta(days=365)), "last_day": str(date.today())}  # noqa: DTZ011
DAYS = "first_day={first_day}&last_day={last_day}".format(**YEAR)
SEARCHES = [
    "/audit/?student=Kidbo+Sample",
    "/audit/?staff={staff_id}",
    f"/audit/?{DAYS}",
    "/review/?status=approved",
    "/review/?staff={staff_id}",
    "/review/?group={group_id}",
    f"/review/?{DAYS}",
    "/api/v1/audit/?student=Kidbo+Sample",
    "/api/v1/revisions/?status=waiting",
    f"/api/v1/overview.json?{DAYS}",
    f"/api/v1/service-log.csv?{DAYS}",
    f"/api/v1/clients/{{client_id}}/progress.pdf?{DAYS}",
]


def compare(root: Path, year: Any, parts: Collection[str]) -> None:
    with AsideServer(root / "school") as small, AsideServer(root / "district") as large:
        schools = School(small), School(large)
        print(f"{'Milliseconds':70}{'School':>9}{'District':>9}")
        for part in parts:
            jobs = {"reads": _reads, "exports": _exports, "commands": _commands}[part]
            for name, job, turns in jobs(schools[0], year):
                taken = [[_time(job, school) for school in schools] for _turn in range(turns)]
                school, district = map(statistics.median, zip(*taken, strict=True))
                slow = part == "reads" and district > SLOWER_AT_MOST * school
                verdict = f"{district / school:7.2f}×{'  missed' if slow else ''}"
                print(f"{name[:70]:70}{school:9.1f}{district:9.1f}{verdict}", flush=True)
        sizes = (
            psutil.Process(each.process.pid).memory_info().rss / 1e6 for each in (small, large)
        )
        print(f"{'Megabytes afterwards':70}{''.join(f'{size:9.0f}' for size in sizes)}")


def _time(job: Callable[[School], object], school: School) -> float:
    started = time.perf_counter()
    job(school)
    return 1000 * (time.perf_counter() - started)


def _reads(school: School, year: Any) -> Iterator[Job]:
    def get(address: str, school: School) -> None:
        school.http.get(address).raise_for_status()

    for route in [*year["routes"], *SEARCHES]:
        address = route.format(**year["values"])
        response = school.http.get(address)
        if response.is_server_error:
            response.raise_for_status()
        if (
            response.is_success and "audit.csv" not in route
        ):  # the rest are buttons, or for another stage
            yield route, partial(get, address), 11


def _exports(school: School, year: Any) -> Iterator[Job]:
    session, group = year["values"]["session_id"], year["values"]["group_id"]
    for format in ("pdf", "docx", "xlsx", "csv", "json"):
        order = partial(School.export, path=f"sessions/{session}/exports/", format=format)
        yield f"a session's report, {format}", order, 5
    for kind, format in (("group", "pdf"), ("moves", "csv"), ("bundle", "csv"), ("bundle", "pdf")):
        wanted = {"kind": kind, "format": format, "group": group, **YEAR}
        yield f"35 sessions: {kind}, {format}", partial(School.export, path="exports/", **wanted), 3
    wanted = {"staff": year["values"]["staff_id"], "format": "csv"}
    yield "50 submitted reports", partial(School.export, path="revisions/exports/", **wanted), 3
    yield (
        "the whole audit trail",
        lambda each: each.http.get("/api/v1/audit.csv").raise_for_status(),
        1,
    )
    search = {"name": "Kidbo Sample", "kind": "erasure", "requester": "Sample Parent"}
    yield "opening a request", lambda school: school.call("POST", "requests/", **search), 3
    policy = dict.fromkeys(["words", "sessions", "therapy", "follow_ups", "groups", "requests"], 3)
    yield "a retention preview", lambda each: each.call("POST", "retention/preview/", **policy), 3


def _commands(school: School, year: Any) -> Iterator[Job]:
    def back_up(school: School) -> None:
        school.server.run("backup", school.server.data / "copy").check_returncode()

    def restore(school: School) -> None:
        copy = school.server.data / "copy"
        with tempfile.TemporaryDirectory(dir=copy.parent) as folder:
            AsideServer(Path(folder)).run("restore", copy).check_returncode()
        copy.unlink()

    def restart(school: School) -> None:
        school.server.kill()
        school.server.start()

    yield "aside backup", back_up, 1
    yield "aside restore", restore, 1
    yield "aside serve, until it answers", restart, 3
