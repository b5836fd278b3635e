"""A backup is one SQLite file. Those that Aside names itself say when and why they were made."""

import errno
import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from django.conf import settings
from django.utils import timezone

STAMP = "%Y-%m-%d-%H%M%S-%f"
DRAFT = ".aside-draft-"
UNREADABLE = (sqlite3.Error, UnicodeDecodeError)  # SQLite's message can quote the damaged bytes
SPARE_ROOM = 100 * 1024 * 1024  # a backup must never be what fills the disk


class Occasion(StrEnum):
    DAILY = "daily"
    ASKED = "asked-for"
    ERASURE = "after-erasure"
    MIGRATION = "before-migration"
    RESTORE = "before-restore"
    DAMAGED = "damaged"  # not a backup, but what a restore replaced and couldn't read


NAME = re.compile(rf"(\d{{4}}-\d\d-\d\d-\d{{6}}-\d{{6}})-({'|'.join(Occasion)})\.sqlite3(-wal)?")


class Backup(NamedTuple):
    made: datetime
    occasion: Occasion
    path: Path


def home() -> Path:
    return Path(settings.DATA_FOLDER) / "backups"


def new_path(occasion: Occasion) -> Path:
    home().mkdir(mode=0o700, exist_ok=True)
    return home() / f"{timezone.now():{STAMP}}-{occasion}.sqlite3"


def made_in(folder: Path) -> list[Backup]:
    """Newest first. A file with any other name is somebody else's."""
    found = []
    for path in folder.glob("*.sqlite3*"):
        if named := NAME.fullmatch(path.name):
            made = datetime.strptime(named[1], STAMP).replace(tzinfo=UTC)
            found.append(Backup(made, Occasion(named[2]), path))
    return sorted(found, reverse=True)


def backups_in(folder: Path) -> list[Backup]:
    """Newest first, except that any from the future, when the clock was wrong, come last."""
    now = timezone.now()
    found = [each for each in made_in(folder) if each.occasion != Occasion.DAMAGED]
    return sorted(found, key=lambda each: each.made > now)


def latest() -> Backup | None:
    return next(iter(backups_in(home())), None)


def last_good(*folders: Path) -> Backup | None:
    """Each was checked as it was made. This reads them again, so it is slow."""
    found = [each for folder in folders for each in backups_in(folder)]
    found.sort(key=lambda each: (each.made <= timezone.now(), each.made), reverse=True)
    return next((each for each in found if is_sound(each.path)), None)


def read_only(path: Path) -> sqlite3.Connection:
    """Not `as_uri`: that makes a network drive's server the URI's host, which SQLite refuses."""
    return sqlite3.connect(f"file:{quote(os.fsencode(path), safe='')}?mode=ro", uri=True)


def is_sound(path: Path) -> bool:
    try:
        with closing(read_only(path)) as file:
            whole = file.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
            return whole and holds_accounts(file)
    except UNREADABLE:
        return False


def holds_accounts(file: sqlite3.Connection) -> bool:
    tables = file.execute("SELECT 1 FROM sqlite_master WHERE name = 'people_staff'").fetchall()
    return bool(tables and file.execute("SELECT 1 FROM people_staff LIMIT 1").fetchall())


def check_room(folder: Path, size: int) -> None:
    if shutil.disk_usage(folder).free < size + SPARE_ROOM:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """The file gets its name only once it is complete and on disk."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=DRAFT) as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def discard_drafts(folder: Path) -> None:
    """Switching off part-way leaves one, which would keep an erased student for ever."""
    for draft in folder.glob(f"{DRAFT}*"):
        shutil.rmtree(draft, ignore_errors=True)
