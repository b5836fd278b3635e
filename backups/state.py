"""How backups are set up, and how the last try went.

It is a file, since it must be readable when the database isn't, and a restore must not change it.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import msgspec
from django.conf import settings
from filelock import FileLock

from backups import files

logger = logging.getLogger(__name__)
Stored = TypeVar("Stored", bound=msgspec.Struct)


class State(msgspec.Struct):
    installation: str = ""  # names its folder on a drive that several may share
    keeper: set[str] = set()  # the marks of whoever the operator has named
    asked_at: datetime | None = None
    failed_at: datetime | None = None
    problem: str = ""
    damaged: bool = False
    second_folder: str = ""
    chosen_by: set[str] = set()
    copied_at: datetime | None = None  # when the newest backup there was made
    second_problem: str = ""
    former_folders: list[str] = []  # until the last copy in each has been deleted


def path() -> Path:
    return Path(settings.DATA_FOLDER) / "backups.json"


def read() -> State:
    return load(path(), State)


@contextmanager
def changed() -> Iterator[State]:
    with edited(path(), State) as state:
        yield state


def load(file: Path, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind)
    except FileNotFoundError:
        return kind()
    except (OSError, msgspec.DecodeError):  # backups must go on, and will write it afresh
        logger.exception("A file that describes the backups can't be read")
        return kind()


def encoded(stored: msgspec.Struct) -> bytes:
    return msgspec.json.encode(stored, order="deterministic")


@contextmanager
def edited(file: Path, kind: type[Stored]) -> Iterator[Stored]:
    with FileLock(file.with_suffix(".lock"), mode=0o600):
        stored = load(file, kind)
        before = encoded(stored)
        yield stored
        if (after := encoded(stored)) != before:
            with files.written_whole(file) as draft:
                draft.write_bytes(after)


def turn(name: str, *, wait: bool = True) -> FileLock:
    """Held while a folder of backups is changed, by whichever process is doing it."""
    return FileLock(Path(settings.DATA_FOLDER) / f"{name}.lock", -1 if wait else 0, mode=0o600)
