"""The commands for whoever runs the server. Having its data folder is their authority."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.core.validators import validate_email
from django.db import transaction
from filelock import FileLock, Timeout

from aside import backups
from people import audit, organisations, passwords, second_factor, staffing
from people.models import Action, Role, Staff


@contextmanager
def sole_use() -> Iterator[None]:
    """The system releases the lock when a process dies, however that happens."""
    try:
        lock = FileLock(Path(settings.DATA_FOLDER) / "running.lock", mode=0o600).acquire(timeout=0)
    except Timeout:
        message = f"Aside is already running on {settings.DATA_FOLDER}. Use that copy, or stop it."
        raise CommandError(message) from None
    with lock:
        yield


def backup(file: Path) -> None:
    backups.back_up(file)
    print(f"Backed up to {file}. It holds everything, unencrypted, so keep it safe.")
    _enter_in_trail(Action.BACKUP)


def restore(file: Path, overwrite: bool) -> None:
    with sole_use():
        replaced = backups.restore(file, overwrite=overwrite)
        if replaced:
            _enter_in_trail(Action.BACKUP)
        _enter_in_trail(Action.RESTORE)
    print(f"Restored {file}. Anyone who was erased since it was made has to be erased again.")
    if replaced:
        print(f"What was here before is in {replaced}, for {settings.BACKUPS_KEPT_FOR.days} days.")


def add_organisation(name: str, admin: str, email: str, time_zone: str) -> None:
    try:
        validate_email(email)
    except ValidationError:
        sys.exit(f"{email} isn’t an email address.")
    call_command("migrate", verbosity=0)
    with transaction.atomic():
        organisation = organisations.create_organisation(name, time_zone)
        staff = staffing.add_staff(organisation, admin, email, [Role.ADMIN])
        audit.record(organisation, Action.INVITE, staff.pk)
    _print_link(staff)


def recover(email: str, without_second_factor: bool) -> None:
    call_command("migrate", verbosity=0)
    staff = Staff.objects.filter(email=email.lower(), is_active=True).first()
    if staff is None:
        sys.exit(f"No active account has the address {email}.")
    passwords.outdate_links(staff)
    staff.save(update_fields=["link_salt"])
    if without_second_factor and staff.totp_secret:
        second_factor.remove(staff)
        audit.record(staff.organisation, Action.FACTOR_OFF, staff.pk)
    audit.record(staff.organisation, Action.RECOVERY, staff.pk)
    _print_link(staff)


def _enter_in_trail(action: Action) -> None:
    if not backups.enter_in_trail(action):
        print(f"“{action.label}” couldn’t be written in the audit trail.", file=sys.stderr)


def _print_link(staff: Staff) -> None:
    print(f"{staff} can choose a password here, once, within three days:\n")
    print(f"    {passwords.link_for(staff)}")
