"""What an admin can see of the backups and do with them, from a page or the API."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import BinaryIO

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct

from backups import files, keeper, schedule, second_folder, state
from people import audit
from people.models import Action, AuditEntry, Notice, Role, Staff
from people.rates import Rate
from people.refusals import Refused

OVERDUE, SECOND_OVERDUE = timedelta(days=2), timedelta(days=7)
ASKS = Rate("backup", per_minute=3)


class Kept(Struct, frozen=True):
    made: datetime
    occasion: str
    size: int
    name: str


class Status(Struct, frozen=True):
    """Paths, and what went wrong with them, are only for the keeper."""

    last_good: datetime | None
    warning: str
    problem: str
    pending: bool
    kept: list[Kept]
    kept_for_days: int
    keeper: str | None  # their name, if they are in this organisation
    you_are_keeper: bool
    folder: str | None
    has_second_folder: bool
    second_folder: str | None
    second_copy: datetime | None
    second_problem: str


def status(actor: Staff) -> Status:
    """It never looks at the second folder, whose drive may take minutes to answer."""
    actor.require(Role.ADMIN)
    stored, holder, kept = state.read(), keeper.keeper(), list(_kept())
    theirs = holder == actor
    return Status(
        last_good=kept[0].made if kept else None,
        warning=warning(actor),
        problem=stored.problem if theirs else "",
        pending=bool(stored.asked_at),
        kept=kept,
        kept_for_days=settings.BACKUPS_KEPT_FOR.days,
        keeper=holder.name if holder and holder.organisation_id == actor.organisation_id else None,
        you_are_keeper=theirs,
        folder=str(files.home()) if theirs else None,
        has_second_folder=bool(stored.second_folder),
        second_folder=stored.second_folder if theirs and stored.second_folder else None,
        second_copy=stored.copied_at,
        second_problem=stored.second_problem,
    )


def warning(actor: Staff) -> str:
    """One sentence for an admin's other pages, or nothing if all is well."""
    if not actor.holds(Role.ADMIN):
        return ""
    stored, last, now = state.read(), files.latest(), timezone.now()
    if stored.damaged:
        return _("Aside’s database is damaged. Stop Aside and start it again to see what to do.")
    if stored.problem:
        return _("The last backup failed.")
    if last and now - last.made > OVERDUE:
        return _("There has been no backup for %d days.") % (now - last.made).days
    if not last and now - _first_used() > OVERDUE:
        return _("There is no backup yet.")
    if stored.second_problem and not (stored.copied_at and now - stored.copied_at < SECOND_OVERDUE):
        return _("The second folder has no recent backup.")
    return ""


def ask_for_one(actor: Staff) -> None:
    """It stays on the server, so any admin may."""
    actor.require(Role.ADMIN)
    ASKS.count(actor.pk)
    with _data_folder_written(), state.changed() as stored:
        stored.asked_at = timezone.now()
    audit.record(actor, Action.BACKUP_ASK)
    transaction.on_commit(schedule.tend.delay, robust=True)  # or else the timetable gets to it


def download(actor: Staff, *, password: str) -> tuple[str, BinaryIO]:
    """The last good backup's name, and the open file."""
    keeper.confirm(actor, password)
    last = files.latest()
    if last is None:
        raise Refused(_("There is no backup yet. Make one first."), "none")
    if schedule.predates_erasure(last):
        message = _("A student has been erased since the last backup. Make a new one first.")
        raise Refused(message, "erased")
    with transaction.atomic():
        keeper.tell_everyone(actor, Action.BACKUP_DOWNLOAD, Notice.Kind.BACKUP)
        # Not a name that Aside's own have, or saving it beside them would get it deleted.
        name = f"aside-{actor.organisation.local(last.made):%Y-%m-%d-%H%M}.backup"
        return name, last.path.open("rb")


def choose_second_folder(actor: Staff, *, folder: str, password: str) -> Status:
    keeper.confirm(actor, password)
    with _data_folder_written():
        chosen = second_folder.prepare(folder)
        with transaction.atomic():  # so that it is never set without the entry
            keeper.tell_everyone(actor, Action.BACKUP_FOLDER, Notice.Kind.BACKUP_FOLDER)
            second_folder.use(chosen, actor)
    transaction.on_commit(schedule.tend.delay, robust=True)
    return status(actor)


def stop_second_folder(actor: Staff) -> None:
    keeper.require(actor)
    if state.read().second_folder:
        with _data_folder_written():
            second_folder.stop()
        audit.record(actor, Action.BACKUP_FOLDER_OFF)


@contextmanager
def _data_folder_written() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _("Aside can’t write to its data folder: %s.") % error.strerror
        raise Refused(message, "unwritten") from error


def _kept() -> Iterator[Kept]:
    for each in files.backups_in(files.home()):
        try:
            yield Kept(each.made, each.occasion.value, each.path.stat().st_size, each.path.name)
        except FileNotFoundError:  # it has just been rotated away
            continue


def _first_used() -> datetime:
    first = AuditEntry.objects.order_by("pk").values_list("at", flat=True).first()
    return first or timezone.now()
