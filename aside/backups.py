"""A backup is one SQLite file. It needs no key, and holds no report file or sign-in."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from celery import shared_task
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from aside import copying
from people import audit
from people.models import Action, Organisation


def back_up(path: Path) -> None:
    if not has_data():
        raise CommandError(f"There is nothing to back up in {settings.DATA_FOLDER}.")
    if path.exists():
        raise CommandError(f"{path} already exists. Choose another name.")
    with _written_whole(path) as draft:
        if connection.vendor == "postgresql":
            with copying.opened(draft) as file:
                copying.copy_records(connection.alias, file)
            return
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(draft)])
        with closing(sqlite3.connect(draft)) as copy, copy:
            copy.execute("PRAGMA secure_delete=ON")
            for model in copying.PASSING:
                copy.execute(f"DELETE FROM {model._meta.db_table}")


def back_up_automatically(occasion: str) -> Path:
    folder = Path(settings.DATA_FOLDER) / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"{timezone.now():%Y-%m-%d-%H%M%S-%f}-before-{occasion}.sqlite3"
    back_up(path)
    return path


def restore(path: Path, *, overwrite: bool) -> Path | None:
    """Returns where any data that it replaced was kept."""
    _check(path)
    if has_data() and not overwrite:
        raise CommandError("Aside already has data here. Add --overwrite to replace it.")
    _check_unused()
    replaced = back_up_automatically("restore") if has_data() else None
    if connection.vendor == "postgresql":
        _restore_to_postgresql(path)
    else:
        connection.ensure_connection()
        with closing(_read_only(path)) as source:
            source.backup(connection.connection)
        call_command("migrate", verbosity=0)
    return replaced


def enter_in_trail(action: Action) -> bool:
    """In every organisation's, since a backup holds them all.

    False if the database is too old to have one, or can't be written. That is when a backup is
    needed most, so it doesn't stop one.
    """
    try:
        with transaction.atomic():
            for organisation in Organisation.objects.only("pk").order_by("pk"):
                audit.record(organisation, action)
    except DatabaseError:
        return False
    return True


def _restore_to_postgresql(path: Path) -> None:
    call_command("migrate", verbosity=0)
    with (
        tempfile.TemporaryDirectory(dir=settings.DATA_FOLDER) as folder,
        # A copy, since an older backup is migrated before it is read.
        copying.opened(shutil.copyfile(path, Path(folder) / "backup")) as file,
    ):
        copying.copy_records(file, connection.alias)


def has_data() -> bool:
    if "people_staff" not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:  # not through the model, which may be a migration ahead
        cursor.execute("SELECT 1 FROM people_staff LIMIT 1")
        return cursor.fetchone() is not None


@shared_task
def discard_old_backups() -> None:
    """They would otherwise keep an erased student for ever."""
    for path in Path(settings.DATA_FOLDER).glob("backups/*-before-*.sqlite3"):
        made = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        if made < timezone.now() - settings.BACKUPS_KEPT_FOR:
            path.unlink()


@contextmanager
def _written_whole(path: Path) -> Iterator[Path]:
    """The file gets its name only once it is complete and on disk."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".aside-") as folder:
            draft = Path(folder) / "backup"
            draft.touch(mode=0o600)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.rename(path)
    except OSError as error:
        raise CommandError(f"{path} couldn’t be written: {error.strerror}.") from error


def _check_unused() -> None:
    """A running process would go on trusting what it has cached."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT count(*) FROM pg_stat_activity "
                "WHERE datname = current_database() AND backend_type = 'client backend'"
            )
            if cursor.fetchone()[0] > 1:
                raise CommandError("Aside is already running on that database. Stop it first.")


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _check(path: Path) -> None:
    try:
        with closing(_read_only(path)) as backup:
            applied = set(backup.execute("SELECT app, name FROM django_migrations"))
            sound = backup.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    except sqlite3.Error as error:
        raise CommandError(f"{path} can’t be read as an Aside backup: {error}.") from error
    if not sound or ("sessions_app", "0001_initial") not in applied:
        raise CommandError(f"{path} is damaged, or isn’t an Aside backup.")
    if applied - set(MigrationLoader(None).disk_migrations):
        raise CommandError(f"{path} is from a newer Aside. Upgrade this one first.")
