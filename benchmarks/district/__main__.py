import argparse
import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.district import timing
from benchmarks.server import AsideProcess

TEACHERS = {"school": 4, "district": 400}

parser = argparse.ArgumentParser(prog="python -m benchmarks.district")
parser.add_argument("--keep", type=Path, metavar="DIR", help="generate the data there, just once")
parser.add_argument("--only", choices=timing.PARTS, nargs="+", default=timing.PARTS)
options = parser.parse_args()


def generate(folder: Path, step: str, *words: object) -> str:
    command = [sys.executable, "-m", f"benchmarks.district.{step}", *map(str, words)]
    return subprocess.check_output(command, env=AsideProcess(folder).env, text=True)


with tempfile.TemporaryDirectory() as temporary:
    root = options.keep or Path(temporary)
    if not (root / "year.json").exists():
        (root / "year.json").write_text(generate(root / "year", "year"))
    for name, teachers in TEACHERS.items():
        if not (root / name).exists():
            (root / name / "data").mkdir(parents=True)
            with closing(sqlite3.connect(root / "year/data/aside.sqlite3")) as year:
                year.execute("VACUUM INTO ?", [str(root / name / "data/aside.sqlite3")])
            print(name, generate(root / name, "multiplying", teachers), end="")
    timing.compare(root, json.loads((root / "year.json").read_text()), options.only)
