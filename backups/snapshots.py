"""Makes one backup. It needs no key, and holds no report file or sign-in."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import DatabaseError, connection, transaction
from django.utils.translation import gettext as _

from backups import damage, files, postgresql, state
from backups.files import Occasion
from people import audit
from people.models import Action, Organisation
from people.refusals import Refused


def back_up(path: Path) -> None:
    """For the command line. It works when the data folder is full or read-only."""
    if path.exists():
        raise Refused(_("%s already exists. Choose another name.") % path, "exists")
    _write(path, may_copy=True)


def back_up_at_home(occasion: Occasion) -> Path:
    with state.turn("snapshot"):
        return make_at_home(occasion)


def make_at_home(occasion: Occasion) -> Path:
    """The caller has the turn."""
    try:
        path = files.new_path(occasion)
        files.check_room(path.parent, _likely_size())
    except OSError as error:
        raise _unwritten(files.home(), error.strerror) from error
    if damage.found():  # a copy can lack the rows that were lost, and still pass its own check
        raise _damaged()
    _write(path, may_copy=False)
    return path


def has_data() -> bool:
    if "people_staff" not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:  # not through the model, which may be a migration ahead
        cursor.execute("SELECT 1 FROM people_staff LIMIT 1")
        return cursor.fetchone() is not None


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


def _write(path: Path, *, may_copy: bool) -> None:
    try:
        with files.written_whole(path) as draft:
            if connection.vendor == "postgresql":
                _from_postgresql(draft)
            else:
                _from_sqlite(_readable(draft) if may_copy else damage.database_file(), draft)
            if not files.is_sound(draft):
                raise sqlite3.DatabaseError(_("the copy failed its check"))
    except OSError as error:
        raise _unwritten(path, error.strerror) from error
    except files.UNREADABLE as error:
        if damage.found(thorough=True):
            raise _damaged() from error
        raise _unwritten(path, error) from error


def _from_postgresql(draft: Path) -> None:
    if not has_data():
        raise _nothing()
    draft.write_bytes(postgresql.empty_file())
    with postgresql.opened(draft) as file:
        postgresql.copy_records(connection.alias, file)


def _from_sqlite(source: Path, draft: Path) -> None:
    """A reader holds up no writer, and SQLite does the work without Python's lock."""
    if not source.exists():
        raise _nothing()
    with closing(files.read_only(source)) as database:
        if not files.holds_accounts(database):
            raise _nothing()
        database.execute("VACUUM INTO ?", [str(draft)])
    with closing(sqlite3.connect(draft)) as copy, copy:
        copy.execute("PRAGMA secure_delete=ON")
        for model in postgresql.PASSING:
            copy.execute(f"DELETE FROM {model._meta.db_table}")


def _readable(draft: Path) -> Path:
    """SQLite writes an index beside a database even to read it. If it can't, a copy is read.

    Never in a server: closing a file that SQLite has open drops the whole process's locks on it.
    """
    source = damage.database_file()
    try:
        with closing(files.read_only(source)) as database:
            files.holds_accounts(database)
    except sqlite3.OperationalError:
        for file in (source, source.with_name(f"{source.name}-wal")):
            if file.exists():
                shutil.copyfile(file, draft.with_name(file.name))
        return draft.with_name(source.name)
    return source


def _likely_size() -> int:
    if connection.vendor == "sqlite":
        return damage.database_file().stat().st_size
    last = files.latest()
    return last.path.stat().st_size if last else 0


def _damaged() -> Refused:
    damage.remember(True)
    return Refused(damage.advice(), "damaged")


def _nothing() -> Refused:
    return Refused(_("There is nothing to back up in %s.") % files.home().parent, "nothing")


def _unwritten(path: Path, reason: object) -> Refused:
    facts = {"path": path, "reason": reason}
    return Refused(_("%(path)s couldn’t be written: %(reason)s.") % facts, "unwritten")
