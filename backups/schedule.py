"""Makes each day's backup as soon as Aside is running on that day, whatever the hour."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import timedelta

from celery import shared_task
from django.db import DatabaseError, connections
from django.utils import timezone
from filelock import Timeout

from backups import files, removals, rotation, second_folder, snapshots, state
from backups.files import Occasion
from people import outages
from people.models import Action, Organisation, Student
from people.refusals import Refused
from records.oversight import scrubbing

logger = logging.getLogger(__name__)
RETRY_AFTER = timedelta(minutes=15)


@shared_task
def tend() -> None:
    """On a thread of its own, so that a large database or a hung drive holds up no other task."""
    threading.Thread(target=_tend_and_close, name="backups", daemon=True).start()


def tend_now() -> None:
    _unless_busy("snapshot", _tend_home)
    _unless_busy("second-folder", second_folder.tend)


def due() -> Occasion | None:
    stored, now = state.read(), timezone.now()
    organisation = Organisation.objects.order_by("pk").first()
    if organisation is None:
        return None
    if stored.asked_at:
        return Occasion.ASKED
    if stored.failed_at and timedelta() <= now - stored.failed_at < RETRY_AFTER:
        return None
    last = files.latest()
    # The one from before a restore is of the data that was replaced.
    if not last or last.occasion == Occasion.RESTORE:
        return Occasion.DAILY
    if organisation.day_of(last.made) != organisation.today():
        return Occasion.DAILY
    # After the rewrite, which would otherwise be put off by the backup.
    return Occasion.ERASURE if not scrubbing.is_pending() and predates_erasure(last) else None


def predates_erasure(backup: files.Backup) -> bool:
    """By what it holds, since the clock may have been wrong at either time."""
    erased = removals.read().students
    if not erased:
        return False
    try:
        with closing(files.read_only(backup.path)) as file:
            held = {pk for (pk,) in file.execute("SELECT id FROM people_student")}
    except files.UNREADABLE:
        return True
    found = [student for student in erased if student.hex in held]
    # One who is here too, because a file was put back by hand, would be in any newer one as well.
    return len(found) > Student.objects.filter(pk__in=found).count()


def _tend_home() -> None:
    try:
        if occasion := due():
            _make(occasion)
    finally:
        rotation.prune(files.home())


def _make(occasion: Occasion) -> None:
    answering, problem = state.read().asked_at, ""
    try:
        snapshots.make_at_home(occasion)
    except Refused as refusal:
        problem = refusal.message
        logger.exception("The backup failed")
    except DatabaseError:
        problem = str(outages.SENTENCE)
        logger.exception("The backup failed")
    with state.changed() as stored:
        stored.problem, stored.failed_at = problem, timezone.now() if problem else None
        if stored.asked_at == answering:
            stored.asked_at = None
    if not problem:
        snapshots.enter_in_trail(Action.BACKUP)
        removals.catch_up()


def _unless_busy(turn: str, work: Callable[[], None]) -> None:
    try:
        with suppress(Timeout), state.turn(turn, wait=False):
            work()
    except (OSError, DatabaseError):
        logger.exception("The backups couldn't be tended")


def _tend_and_close() -> None:
    try:
        tend_now()
    finally:
        connections.close_all()
