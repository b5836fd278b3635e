import argparse
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.district import timing
from benchmarks.server import AsideProcess

TEACHERS = {"school": 4, "district": 400}
BULK_JOBS, BULK_TEACHERS = ("zip_of_reports", "audit_trail", "roster", "expiry"), (4, 32)
PARTS = [*timing.PARTS, "growth"]

parser = argparse.ArgumentParser(prog="python -m benchmarks.district")
parser.add_argument("--keep", type=Path, metavar="DIR", help="generate the data there, just once")
parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
options = parser.parse_args()


def run(folder: Path, step: str, *words: object) -> str:
    command = [sys.executable, "-m", f"benchmarks.district.{step}", *map(str, words)]
    return subprocess.check_output(command, env=AsideProcess(folder).env, text=True)


def multiply(folder: Path, teachers: int) -> None:
    (folder / "data").mkdir(parents=True)
    with closing(sqlite3.connect(folder.with_name("year") / "data/aside.sqlite3")) as year:
        year.execute("VACUUM INTO ?", [str(folder / "data/aside.sqlite3")])
    print(run(folder, "multiplying", teachers), end="", flush=True)


def growth(folder: Path) -> None:
    for teachers in BULK_TEACHERS:
        multiply(folder, teachers)
        for job in BULK_JOBS:
            seconds, megabytes = map(float, run(folder, "bulk", job).split())
            print(f"  {job:20}{seconds:8.2f} s{megabytes:6.0f} MB", flush=True)
        shutil.rmtree(folder)


with tempfile.TemporaryDirectory() as temporary:
    root = options.keep or Path(temporary)
    if not (root / "year.json").exists():
        (root / "year.json").write_text(run(root / "year", "year"))
    if timed := [part for part in options.only if part in timing.PARTS]:
        for name, teachers in TEACHERS.items():
            if not (root / name).exists():
                multiply(root / name, teachers)
        timing.compare(root, json.loads((root / "year.json").read_text()), timed)
    if "growth" in options.only:
        growth(root / "growing")
