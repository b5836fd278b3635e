"""Notices a damaged or missing SQLite database, and says what to do about it."""

import sqlite3
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

from django.db import connection
from django.utils.translation import gettext as _

from backups import files, state
from people.refusals import Refused

# A full, busy or read-only disk gives other codes, and a restore is no cure for those.
NONSENSE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
PATIENCE = 0.25  # seconds, after which a large one goes on being read while Aside runs


def database_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def check_at_start() -> None:
    if connection.vendor != "sqlite":
        return
    file, suspect, damaged = database_file(), state.read().damaged, threading.Event()
    started = threading.Event()

    def read_it() -> None:
        if is_damaged(file, thorough=suspect):
            damaged.set()
            remember(True)
            if started.is_set():
                print(advice(), file=sys.stderr, flush=True)

    reader = threading.Thread(target=read_it, name="damage", daemon=True)
    reader.start()
    reader.join(None if suspect else PATIENCE)
    started.set()
    if damaged.is_set():
        raise Refused(advice(), "damaged")
    if suspect:
        remember(False)
    if files.latest() and not _holds_accounts(file):
        raise Refused(_missing(), "missing")


def is_damaged(file: Path, *, thorough: bool) -> bool:
    check = "integrity_check" if thorough else "quick_check"
    try:
        with closing(files.read_only(file)) as database:
            return database.execute(f"PRAGMA {check}(1)").fetchall() != [("ok",)]
    except files.UNREADABLE as error:
        return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in NONSENSE


def found(*, thorough: bool = False) -> bool:
    return connection.vendor == "sqlite" and is_damaged(database_file(), thorough=thorough)


def remember(damaged: bool) -> None:
    with suppress(OSError), state.changed() as stored:
        stored.damaged = damaged


def advice() -> str:
    return f"{_('Aside’s database, %s, is damaged.') % database_file()} {_way_back()}"


def _missing() -> str:
    # Starting afresh unasked would look like a loss, and in time rotate the backups away.
    return "\n\n".join(
        [
            f"{_('Aside’s database, %s, is missing or empty.') % database_file()} {_way_back()}",
            _("Or, to start again with no data, move %s somewhere else.") % files.home(),
        ]
    )


def _way_back() -> str:
    second = state.read().second_folder
    good = files.last_good(files.home(), *([Path(second)] if second else []))
    if good is None:
        return _(
            "Aside can’t find a good backup. If you have one elsewhere, stop Aside and run "
            "`aside restore FILE --overwrite`. If not, keep the whole data folder, and ask "
            "whoever looks after your computers to try SQLite’s `.recover` command on a copy."
        )
    made = f"{good.made.astimezone():%Y-%m-%d at %H:%M}"
    return _(
        "The last good backup was made on %(made)s. To go back to it, stop Aside and run:\n\n"
        '    %(aside)s restore "%(path)s" --overwrite\n\n'
        "Anything entered since then will be missing."
    ) % {"made": made, "aside": f'"{sys.executable}" -m aside', "path": good.path}


def _holds_accounts(file: Path) -> bool:
    if not file.exists():
        return False
    with closing(files.read_only(file)) as database:
        return files.holds_accounts(database)
