"""The one folder that holds everything Aside stores, readable only by its owner."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

PROBE = 64 * 1024  # about what one move adds to the log


def data_folder() -> Path:
    folder = Path(os.environ.get("ASIDE_DATA") or platformdirs.user_data_dir("aside", False))
    try:
        folder.expanduser().mkdir(mode=0o700, parents=True, exist_ok=True)
    except FileExistsError:
        raise ImproperlyConfigured(f"{folder} is a file, so it can’t be the data folder.") from None
    except OSError as error:
        raise unwritable(folder, error) from error
    return folder.expanduser().resolve()


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    try:
        if not _is_written(path):  # only then, so that a read-only folder can still be backed up
            with FileLock(folder / "secret-key.lock", mode=0o600):  # several may start at once
                if not _is_written(path):
                    path.touch(mode=0o600)
                    path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
    except OSError as error:
        raise unwritable(folder, error) from error


def check_writable(folder: Path) -> None:
    """By trying it, since a quota or a full disk doesn't show in a folder's permissions."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(PROBE))
    except OSError as error:
        raise unwritable(folder, error) from error


def unwritable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Aside can’t write to its data folder, {folder}: {error.strerror}. "
        "Make room on its disk, or let this user write there, or set ASIDE_DATA to another folder."
    )


def _is_written(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0
