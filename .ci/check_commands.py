"""Runs every command as a real process, with the `aside` that it is given, in an empty folder.

It fails if the command line or the docs have a command or an option that was not run here.
Usage: check_commands.py ASIDE INSTALL..., where INSTALL is a command that adds the `scaled` extra.
"""

import json
import os
import re
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx
import xlsxwriter

from benchmarks.services import PostgreSQL, Redis, eventually, free_port

ROOT = Path(__file__).resolve().parent.parent
ASIDE, *INSTALL_SCALED = sys.argv[1:]
OURS = ("ASIDE_", "DJANGO_", "REDIS_", "EMAIL_", "DATABASE_", "PYTHONPATH")
ENV = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
ENV |= {"ASIDE_DATA": str(Path("data").resolve()), "PYTHONUTF8": "1"}
ADMIN = "admin@example.org"

worked: set[str] = set()


def parts(words: list[str]) -> set[str]:
    """A command, and each of its options as `command --option`."""
    command = words[0] if words and not words[0].startswith("-") else "serve"
    return {command, *(f"{command} {word}" for word in words if word.startswith("--"))}


def run(*words: str, says: str, status: int = 0, **env: str) -> str:
    done = subprocess.run(
        [ASIDE, *words], env=ENV | env, capture_output=True, text=True, timeout=600
    )
    output = done.stdout + done.stderr
    if done.returncode != status or says not in output or "Traceback" in output:
        sys.exit(f"`aside {' '.join(words)}` exited {done.returncode}, and said:\n{output}")
    worked.update(() if status else parts(list(words)))
    return done.stdout


@contextmanager
def running(*words: str, **env: str) -> Iterator[None]:
    """It has to stop cleanly when it is told to."""
    log = Path(f"{len(list(Path().glob('*.log')))}.log")
    with log.open("w") as output:
        process = subprocess.Popen([ASIDE, *words], env=ENV | env, stdout=output, stderr=output)
    try:
        yield
        process.terminate()
        if process.wait(120) or "Traceback" in log.read_text():
            sys.exit(f"`aside {' '.join(words)}` didn’t stop cleanly.")
    except BaseException:
        print(log.read_text(), file=sys.stderr)
        raise
    finally:
        process.kill()
    worked.update(parts(list(words)))


def serves(*words: str) -> None:
    def answers() -> bool:
        try:
            return http.get("/ready").is_success
        except httpx.TransportError:
            return False

    port = str(free_port())
    http = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)
    with running(*words, "--no-browser", "--port", port), http:
        eventually(answers, 300, 0.2)
        for path in ("/sign-in/", "/join/", "/static/icon.svg", "/api/v1/schema/"):
            eventually(answers, 300, 0.2)  # `--lan` closes one socket to open another
            http.get(path).raise_for_status()


def with_no_extras() -> None:
    run("demo", "--out", "exports", says="report.pdf")
    assert Path("exports/class/report.pdf").read_bytes().startswith(b"%PDF")
    serves("demo")

    scripts = (ROOT / "docs/scripts.md").read_text("utf-8")
    script, printed = re.findall(r"```json\n(.*?)```", scripts, re.DOTALL)
    Path("script.json").write_text(script, "utf-8")
    run("replay", "script.json", says=printed)
    Path("class.csv").write_text("Name\nAna Sample\nBen Sample\n", "utf-8")
    assert len(json.loads(run("roster", "class.csv", says="Ana Sample"))["students"]) == 2
    with xlsxwriter.Workbook("classes.xlsx") as book:
        book.add_worksheet("Notes")
        sheet = book.add_worksheet("Autumn")
        for row, line in enumerate(["A,B", "Ana Sample,8B", "Ben Sample,8B", "Cy Sample,8C"]):
            sheet.write_row(row, 0, line.split(","))
    layout = "--sheet Autumn --heading-row 1 --column name=0 --column section=1 --section 8B"
    rows = "--keep 2 --leave-out 3 --call 2=Annie"
    preview = run("roster", "classes.xlsx", *layout.split(), *rows.split(), says="Annie")
    assert len(json.loads(preview)["students"]) == 1

    about = ("--admin", "Sample Admin", "--email", ADMIN, "--time-zone", "Europe/London")
    run("add-organisation", "Sample School", *about, says="/password/")
    run("recover", ADMIN, "--without-second-factor", "--as-admin", says="/password/")
    run("keeper", ADMIN, says="Sample Admin can now")
    serves()
    serves("serve", "--lan")
    run("backup", "school.backup", says="Backed up")
    run("restore", "school.backup", says="--overwrite", status=1)
    run("restore", "school.backup", "--overwrite", says="Restored")
    for command in ("worker", "beat"):
        run(command, says="DATABASE_URL", status=1)


def scaled() -> None:
    """`worker` and `beat` need the extra. Between them, they make the day's backup."""
    subprocess.run(INSTALL_SCALED, check=True)
    with ExitStack() as stack:
        env = {
            "DATABASE_URL": stack.enter_context(PostgreSQL(durable=False)).new_database(),
            "REDIS_URL": stack.enter_context(Redis()).url,
            "ASIDE_DATA": str(Path("scaled").resolve()),
        }
        run("restore", "school.backup", says="Restored", status=0, **env)
        for command in ("worker", "beat"):
            stack.enter_context(running(command, **env))
        (made,) = eventually(lambda: list(Path("scaled/backups").glob("*-daily.sqlite3")), 300, 0.5)
    with closing(sqlite3.connect(made)) as backup:
        assert backup.execute("SELECT email FROM people_staff").fetchall() == [(ADMIN,)]


def offered() -> set[str]:
    def help_of(*words: str) -> str:
        return subprocess.check_output([ASIDE, *words, "--help"], env=ENV, text=True)

    commands = re.findall(r"{(.*?)}", help_of())[0].split(",")
    options = {command: set(re.findall(r"--[\w-]+", help_of(command))) for command in commands}
    return {part for name in commands for part in parts([name, *options[name] - {"--help"}])}


def documented() -> set[str]:
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("templates/**/*.html")]
    text = "\n".join(page.read_text("utf-8") for page in pages)
    shown = re.findall(r"(?:`aside|^aside|exec worker aside|start\.py) +([^`\n#<]*)", text, re.M)
    lines = (re.sub(r"[][]", "", line).split() for line in shown)
    # `start.py test` is its own, and is how the tests are run.
    return {part for words in lines if words[:1] != ["test"] for part in parts(words)}


with_no_extras()
scaled()
if missed := (offered() | documented()) - worked:
    sys.exit(f"Never run by {Path(__file__).name}: {', '.join(sorted(missed))}")
print(f"Ran {len(worked)} commands and options.")
