"""Brings a backup back, without bringing back anyone who has been erased or shut out since."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _
from knox.models import AuthToken

from backups import damage, files, postgresql, removals, snapshots, state
from backups.files import Occasion
from backups.removals import Removals
from people import audit
from people.models import Action, Organisation, Role, Staff, Student
from people.refusals import Refused
from records.oversight import departures, erasing


@dataclass
class Outcome:
    replaced: Path | None = None  # where the data that was here has been kept
    informed: bool = False  # whether anything was known of what came after the backup
    erased: int = 0
    deactivated: list[Staff] = field(default_factory=list)
    tokens: int = 0
    changed: dict[Staff, set[str]] = field(default_factory=dict)  # since the backup, and how
    without_admin: list[Organisation] = field(default_factory=list)


def restore(path: Path, *, overwrite: bool) -> Outcome:
    """All of it happens or none does. The caller has sole use of the database."""
    files.home().mkdir(mode=0o700, exist_ok=True)
    with (
        state.turn("snapshot"),
        tempfile.TemporaryDirectory(dir=files.home(), prefix=files.DRAFT) as folder,
    ):
        draft, outcome = Path(folder) / "draft", Outcome()
        _fetch(path, draft)
        if (occupied := _is_occupied()) and not overwrite:
            message = _("Aside already has data here. Add --overwrite to replace it.")
            raise Refused(message, "occupied")
        known = _all_that_is_known(path)
        if occupied:
            outcome.replaced = _keep_what_is_here()
        if connection.vendor == "postgresql":
            _into_postgresql(draft, known, outcome)
        else:
            _into_sqlite(draft, known, outcome)
    return outcome


def _fetch(path: Path, draft: Path) -> None:
    """Only this copy is migrated, so the backup itself is never changed."""
    if path.is_dir():
        raise Refused(_("%s is a folder. Name one of the backups in it.") % path, "unreadable")
    try:
        with closing(files.read_only(path)) as backup, closing(sqlite3.connect(draft)) as copy:
            applied = set(backup.execute("SELECT app, name FROM django_migrations"))
            files.check_room(draft.parent, path.stat().st_size)
            backup.backup(copy)
    except files.UNREADABLE as error:
        message = _("%(path)s can’t be read as an Aside backup: %(reason)s.")
        raise Refused(message % {"path": path, "reason": error}, "unreadable") from error
    if not files.is_sound(draft) or ("sessions_app", "0001_initial") not in applied:
        raise Refused(_("%s is damaged, or isn’t an Aside backup.") % path, "unreadable")
    if applied - set(MigrationLoader(None).disk_migrations):
        raise Refused(_("%s is from a newer Aside. Upgrade this one first.") % path, "newer")


def _is_occupied() -> bool:
    try:
        return snapshots.has_data()
    except (DatabaseError, UnicodeDecodeError):
        if damage.found():
            return True
        raise


def _all_that_is_known(backup: Path) -> Removals:
    """A second folder has its own record, for when the whole computer has been lost."""
    beside = removals.read(backup.with_name(removals.FILE_NAME))
    with removals.changed() as known:
        known.learn(beside)
        for source in (removals.students_now, removals.accounts_now):
            # It may be empty or too old to have a trail, and a damaged one can return anything.
            with suppress(DatabaseError, ValueError, TypeError, AttributeError):
                known.learn(msgspec.convert(msgspec.to_builtins(source()), Removals))
    return known


def _keep_what_is_here() -> Path | None:
    """None if it is damaged, in which case its files are moved as they are, last of all."""
    try:
        return snapshots.make_at_home(Occasion.RESTORE)
    except Refused as refusal:
        if refusal.code != "damaged":
            raise
        return None


def _into_postgresql(draft: Path, known: Removals, outcome: Outcome) -> None:
    call_command("migrate", verbosity=0)
    with postgresql.opened(draft) as file:
        postgresql.migrate_file(file)
        with transaction.atomic():
            postgresql.copy_records(file, connection.alias)
            _repeat_removals(known, outcome)


def _into_sqlite(draft: Path, known: Removals, outcome: Outcome) -> None:
    with _standing_in(draft):
        call_command(migrate.Command(), verbosity=0)  # Django's own, which makes no backup first
        with transaction.atomic():
            for model in postgresql.PASSING:  # a file that was copied by hand still has them
                model._base_manager.all()._raw_delete(connection.alias)
            _repeat_removals(known, outcome)
    database = damage.database_file()
    if outcome.replaced is None and damage.found(thorough=True):
        outcome.replaced = files.new_path(Occasion.DAMAGED)
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                Path(f"{database}{suffix}").rename(f"{outcome.replaced}{suffix}")
    for suffix in ("-wal", "-shm"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    draft.chmod(0o600)
    draft.replace(database)
    damage.remember(False)


@contextmanager
def _standing_in(draft: Path) -> Iterator[None]:
    """Operations use the default connection, so that is pointed at the draft for a while."""
    connection.close()
    name, connection.settings_dict["NAME"] = connection.settings_dict["NAME"], draft
    try:
        yield
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        connection.close()
        connection.settings_dict["NAME"] = name


def _repeat_removals(known: Removals, outcome: Outcome) -> None:
    restored = removals.accounts_by_number()
    for staff in Staff.objects.select_related("organisation"):
        if account := known.account_with(restored[staff.pk].marks):
            outcome.informed = True
            changes = account.changes_after(restored[staff.pk])
            if account.roles == staff.roles:
                changes.discard(Action.ROLES)
            shut_out = account.epoch > staff.epoch
            # Otherwise a token is missing only because an earlier restore went back before it.
            if shut_out or changes & {Action.TOKEN_REVOKE, Action.PASSWORD}:
                outcome.tokens += _end_tokens(staff, account)
            if shut_out:
                if staff.is_active and not account.active:
                    outcome.deactivated.append(staff)
                departures.shut_out_again(staff, epoch=account.epoch, for_good=not account.active)
            _repeat_changes(staff, account, changes)
            if changes and staff.is_active:
                outcome.changed[staff] = changes
    for organisation in Organisation.objects.order_by("pk"):
        if outcome.replaced:
            audit.record(organisation, Action.BACKUP)
        audit.record(organisation, Action.RESTORE)
        listed = Student.objects.filter(organisation=organisation).values_list("pk", flat=True)
        if erased := sorted(known.students.intersection(listed)):
            erasing.erase_again(organisation, erased)
            outcome.erased += len(erased)
            outcome.informed = True
        active = organisation.staff.filter(is_active=True)
        if not any(each.holds(Role.ADMIN) for each in active):
            outcome.without_admin.append(organisation)


def _repeat_changes(staff: Staff, account: removals.Account, changes: set[str]) -> None:
    """The record holds no secrets, so a way in that has been replaced can only be ended."""
    if Action.ROLES in changes:
        staff.roles = account.roles
        audit.record(staff.organisation, Action.ROLES, staff.pk)
    if Action.PASSWORD in changes:
        # It is no password's hash. An "unusable" one would make this an invitation, for any admin.
        staff.password = get_random_string(40)
    if Action.IDENTITY in changes:
        staff.identities.all().delete()
    staff.save(update_fields=["roles", "password"])


def _end_tokens(staff: Staff, account: removals.Account) -> int:
    """One that was made after the account was last seen is missing from the record, not revoked."""
    older = AuthToken.objects.filter(user=staff, created__lt=account.seen)
    ended = [token.pk for token in older if removals.digest(token.pk) not in account.tokens]
    older.filter(pk__in=ended).delete()
    return len(ended)
