"""The commands for whoever runs the server. Having its data folder is their authority."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.core.validators import validate_email
from django.db import connection, transaction
from filelock import FileLock, Timeout

from aside.data_folder import check_writable
from aside.database import IN_USE
from backups import damage, keeper, snapshots
from backups import restore as restoring
from people import audit, organisations, passwords, second_factor, staffing
from people.models import Action, Role, Staff

OLD_FACTOR = (
    "{who} has changed their second factor since, and that is undone. "
    "If they can’t sign in, run `aside recover {email} --without-second-factor`."
)
CHANGED = {
    Action.ROLES: "Roles changed again: {who}.",
    Action.PASSWORD: (
        "{who} has changed their password since, so neither the old nor the new one works. "
        "To choose another, run `aside recover {email}`."
    ),
    Action.IDENTITY: "{who} has changed their single sign-on since, so it is disconnected.",
    Action.FACTOR_ON: OLD_FACTOR,
    Action.FACTOR_OFF: OLD_FACTOR,
    Action.ADDRESS: "{who} has that old address again, and should change it.",
    Action.TRANSFER: "{who} has back the groups that were transferred. Transfer them again.",
}


@contextmanager
def sole_use() -> Iterator[None]:
    """The system releases the lock when a process dies, however that happens."""
    check_writable(settings.DATA_FOLDER)
    try:
        lock = FileLock(Path(settings.DATA_FOLDER) / "running.lock", mode=0o600).acquire(timeout=0)
    except Timeout:
        message = f"Aside is already running on {settings.DATA_FOLDER}. Use that copy, or stop it."
        raise CommandError(message) from None
    with lock:
        yield


def open_database() -> None:
    """What every command that changes data does first."""
    if connection.vendor == "sqlite":
        check_writable(settings.DATA_FOLDER)
    damage.check_at_start()
    call_command("migrate", verbosity=0)


def backup(file: Path) -> None:
    snapshots.back_up(file)
    print(f"Backed up to {file}. It holds everything, unencrypted, so keep it safe.")
    if not snapshots.enter_in_trail(Action.BACKUP):
        print("The backup couldn’t be written in the audit trail.", file=sys.stderr)


def restore(file: Path, overwrite: bool) -> None:
    with sole_use():
        _take_postgresql()
        outcome = restoring.restore(file, overwrite=overwrite)
    print(f"Restored {file}.")
    if outcome.erased:
        print(f"Students erased again: {outcome.erased}.")
    for staff in outcome.deactivated:
        print(f"Deactivated again: {staff} ({staff.email}).")
    if outcome.tokens:
        print(f"API tokens revoked again: {outcome.tokens}.")
    for staff, changes in outcome.changed.items():
        for sentence in dict.fromkeys(said for each, said in CHANGED.items() if each in changes):
            print(sentence.format(who=f"{staff} ({staff.email})", email=staff.email))
    if not outcome.informed:
        print(
            "There is no record here of what happened after it was made. "
            "Anyone who was erased or deactivated since then is back, so do that again. "
            "Passwords and roles are as they were then."
        )
    elif not (outcome.erased or outcome.deactivated or outcome.tokens):
        print("It had nobody in it who is known to have been erased or deactivated since.")
    print("Everyone is signed out.")
    for organisation in outcome.without_admin:
        print(f"{organisation} has no active admin. Run `aside recover EMAIL --as-admin`.")
    if outcome.replaced:
        days = settings.BACKUPS_KEPT_FOR.days
        print(f"What was here before is in {outcome.replaced}, for {days} days.")


def name_keeper(email: str) -> None:
    open_database()
    staff = _account(email)
    keeper.appoint(staff)
    print(f"{staff} can now download backups and choose their second folder. Nobody else can.")


def add_organisation(name: str, admin: str, email: str, time_zone: str) -> None:
    try:
        validate_email(email)
    except ValidationError:
        sys.exit(f"{email} isn’t an email address.")
    open_database()
    with transaction.atomic():
        organisation = organisations.create_organisation(name, time_zone)
        staff = staffing.add_staff(organisation, admin, email, [Role.ADMIN])
        audit.record(organisation, Action.INVITE, staff.pk)
    _print_link(staff)


def recover(email: str, without_second_factor: bool, as_admin: bool) -> None:
    open_database()
    staff = _account(email, even_inactive=as_admin)
    if as_admin:
        with transaction.atomic():
            _make_admin(staff)
    passwords.outdate_links(staff)
    staff.save(update_fields=["link_salt"])
    if without_second_factor and staff.totp_secret:
        second_factor.remove(staff)
        audit.record(staff.organisation, Action.FACTOR_OFF, staff.pk)
    audit.record(staff.organisation, Action.RECOVERY, staff.pk)
    _print_link(staff)


def _account(email: str, *, even_inactive: bool = False) -> Staff:
    staff = Staff.objects.filter(email=email.lower()).first()
    if staff is None or not (staff.is_active or even_inactive):
        sys.exit(f"No active account has the address {email}.")
    return staff


def _make_admin(staff: Staff) -> None:
    if not staff.is_active:
        staff.is_active, staff.epoch = True, staff.epoch + 1
        audit.record(staff.organisation, Action.REACTIVATE, staff.pk)
    if not staff.holds(Role.ADMIN):
        staff.roles = [role for role in Role.values if staff.holds(role) or role == Role.ADMIN]
        audit.record(staff.organisation, Action.ROLES, staff.pk)
    staff.save(update_fields=["is_active", "epoch", "roles"])


def _take_postgresql() -> None:
    """A running process would go on trusting what it has cached. One that starts now waits."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_try_advisory_lock(%s)", [IN_USE])
            if not cursor.fetchone()[0]:
                raise CommandError(
                    "Aside is already running on that database. Stop it first. If it has stopped, "
                    "a pooler is still holding its connections, so restart the pooler."
                )


def _print_link(staff: Staff) -> None:
    print(f"{staff} can choose a password here, once, within three days:\n")
    print(f"    {passwords.link_for(staff)}")
