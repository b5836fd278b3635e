import argparse
import os
import sqlite3
import sys
import tempfile
from pathlib import Path
from typing import Any

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import DatabaseError

from people.refusals import Refused


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="aside", description="Role-play and debrief sessions.")
    commands = parser.add_subparsers(dest="command", required=True)
    serve = commands.add_parser("serve", help="run Aside (the default)")
    serve.add_argument("--lan", action="store_true", help="let devices on this network join")
    demo = commands.add_parser("demo", help="try Aside on a throwaway sample school")
    demo.add_argument("--out", metavar="DIR", type=Path, help="write its exports there, and exit")
    for serving in (serve, demo):
        serving.add_argument("--port", type=_port, help="the port to listen on (default 8000)")
        serving.add_argument(
            "--no-browser", dest="browser", action="store_false", help="don't open a browser"
        )
    commands.add_parser("worker", help="in scaled mode, run background tasks")
    commands.add_parser("beat", help="in scaled mode, keep their timetable; run just one")
    replay = commands.add_parser("replay", help="play game scripts and print how each ends")
    replay.add_argument("files", metavar="FILE", nargs="+", type=Path)
    roster = commands.add_parser("roster", help="print the students in a class list; saves nothing")
    roster.add_argument("--sheet", metavar="NAME", default="", help="of a workbook")
    roster.add_argument("--heading-row", metavar="ROW", type=int, help="0 if there is none")
    roster.add_argument("--section", metavar="NAME", default="", help="take only this one")
    for flag, shape, kind, meaning in (
        ("--column", "FIELD=N", str, "which column, from 0, is given, family, name, id or section"),
        ("--keep", "ROW", int, "a skipped row is a student"),
        ("--leave-out", "ROW", int, "a listed row is not"),
        ("--call", "ROW=NAME", str, "what to call a student"),
    ):
        roster.add_argument(
            flag, metavar=shape, type=kind, action="append", default=[], help=meaning
        )
    backup = commands.add_parser("backup", help="copy all data to a file, even while running")
    restore = commands.add_parser("restore", help="bring a backup back")
    restore.add_argument("--overwrite", action="store_true", help="replace the data that is here")
    for command in (roster, backup, restore):
        command.add_argument("file", metavar="FILE", type=Path)
    add = commands.add_parser("add-organisation", help="add one, and invite its first admin")
    add.add_argument("name", metavar="NAME")
    add.add_argument("--admin", metavar="NAME", required=True, help="the admin's name")
    add.add_argument("--email", required=True, help="the admin's address")
    add.add_argument("--time-zone", metavar="ZONE", required=True, help="such as Europe/London")
    recover = commands.add_parser("recover", help="print a link that sets someone's password")
    recover.add_argument("email", metavar="EMAIL")
    recover.add_argument("--without-second-factor", action="store_true", help="and remove that")
    recover.add_argument("--as-admin", action="store_true", help="and make them an active admin")
    keeper = commands.add_parser("keeper", help="name the admin who may take backups away")
    keeper.add_argument("email", metavar="EMAIL")
    return parser


def main() -> None:
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["serve", *words]
    options = vars(_parser().parse_args(words))
    if port := options.pop("port", None):
        os.environ["ASIDE_PORT"] = str(port)
    try:
        _run(options.pop("command"), options)
    except (CommandError, ImproperlyConfigured, Refused) as error:
        sys.exit(str(error))
    except (DatabaseError, sqlite3.Error) as error:
        from backups import damage

        sys.exit(damage.advice() if damage.found() else f"Aside can’t use its database: {error}")
    except OSError as error:
        sys.exit(f"Aside can’t use {error.filename or 'its files'}: {error.strerror or error}.")


def _run(command: str, options: dict[str, Any]) -> None:
    """Each command is imported late, because it needs Django set up first."""
    if command == "replay":
        settings.configure(USE_I18N=False)  # a replay touches no data folder
        from aside.replaying import replay_files

        sys.exit(replay_files(options["files"]))
    elif command == "roster":
        settings.configure(USE_I18N=False)  # nor does a preview
        from aside.rostering import print_preview

        print_preview(**options)
    elif command == "demo":
        _demo(**options)
    else:
        os.umask(0o077)
        django.setup()
        from aside import operating, server, worker

        {
            "serve": server.serve,
            "worker": worker.work,
            "beat": worker.beat,
            "backup": operating.backup,
            "restore": operating.restore,
            "add-organisation": operating.add_organisation,
            "recover": operating.recover,
            "keeper": operating.name_keeper,
        }[command](**options)  # type: ignore[operator]


def _demo(out: Path | None, browser: bool) -> None:
    with tempfile.TemporaryDirectory(prefix="aside-demo-", ignore_cleanup_errors=True) as folder:
        # A sample school must never reach a real one's data or services.
        for name in list(os.environ):
            if (
                name.startswith(("ASIDE_", "REDIS_", "EMAIL_", "DATABASE_"))
                and name != "ASIDE_PORT"
            ):
                del os.environ[name]
        os.environ["ASIDE_DATA"] = folder
        django.setup()
        from aside.demo import demo

        demo(out, browser=browser)
