"""The one folder that holds everything Aside stores, readable only by its owner."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock


def data_folder() -> Path:
    folder = Path(os.environ.get("ASIDE_DATA") or platformdirs.user_data_dir("aside", False))
    folder.expanduser().mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.expanduser().resolve()


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock", mode=0o600):  # several processes may start at once
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
