"""Installs Aside into .venv if need be, then runs it, or with `test` runs its tests."""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target: str) -> None:
    pins = ROOT / "constraints.txt"
    wanted = pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{target}".encode()
    receipt = VENV / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if receipt.exists():
        return
    print("Installing into .venv. This takes a minute, once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(VENV, symlinks=os.name != "nt")
    # .venv has no pip of its own, and may be what is running this.
    python = sys._base_executable if Path(sys.prefix) == VENV else sys.executable  # type: ignore[attr-defined]
    pip = [python, "-m", "pip", "--python", str(PYTHON), "install", "--quiet"]
    if subprocess.call([*pip, "--constraint", pins.name, "--editable", target], cwd=ROOT):
        sys.exit("The install failed; pip's message is above.")
    receipt.touch()


def run(*arguments: str) -> None:
    command = [str(PYTHON), "-m", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no exec, so wait for the child and leave Ctrl+C to it.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Aside needs Python 3.11 or newer.")
    if sys.argv[1:2] == ["test"]:
        install(".[dev]")
        os.chdir(ROOT)
        run("pytest", *sys.argv[2:])
    else:
        install(".[scaled]" if os.environ.get("DATABASE_URL") else ".")
        run("aside", *sys.argv[1:])
