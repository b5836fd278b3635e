"""Rewrites the database's files, since a deleted row's bytes otherwise stay in them."""

from datetime import timedelta

from celery import shared_task
from django.db import OperationalError, connection, transaction
from django.db.backends.utils import CursorWrapper
from django.utils import timezone

from records.models import Scrub
from sessions_app.models import LIVE, Session

OVERTIME = timedelta(minutes=10)
PATIENCE = 250  # milliseconds
LOCK_NOT_AVAILABLE = "55P03"


def ask() -> None:
    Scrub.objects.create()
    transaction.on_commit(scrub.delay, robust=True)


def is_pending() -> bool:
    return Scrub.objects.exists()


@shared_task
def scrub() -> None:
    """It stops every write while it runs, so it waits until no lesson's clock is running."""
    due = list(Scrub.objects.values_list("pk", flat=True))
    running = Session.objects.filter(stage__in=LIVE, clock_ends_at__gt=timezone.now() - OVERTIME)
    if due and not running.exists() and _rewrite():
        Scrub.objects.filter(pk__in=due).delete()


def _rewrite() -> bool:
    """Every write queues behind it while it waits for a long reader, such as a backup.

    So it waits only a moment, and is tried again in a minute.
    """
    with connection.cursor() as cursor:
        return _postgresql(cursor) if connection.vendor == "postgresql" else _sqlite(cursor)


def _postgresql(cursor: CursorWrapper) -> bool:
    tables = connection.introspection.django_table_names(only_existing=True)
    cursor.execute(f"SET lock_timeout = {PATIENCE}")
    try:
        # ANALYZE, because the planner's statistics keep sample values.
        cursor.execute(f"VACUUM FULL ANALYZE {', '.join(map(connection.ops.quote_name, tables))}")
    except OperationalError as error:
        if getattr(error.__cause__, "sqlstate", "") != LOCK_NOT_AVAILABLE:
            raise
        return False
    finally:
        cursor.execute("RESET lock_timeout")
    return True


def _sqlite(cursor: CursorWrapper) -> bool:
    if not _empty_log(cursor):  # then a rewrite would only add a copy of everything to the log
        return False
    cursor.execute("VACUUM")
    return _empty_log(cursor)


def _empty_log(cursor: CursorWrapper) -> bool:
    (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
    cursor.execute(f"PRAGMA busy_timeout = {PATIENCE}")
    try:
        return not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        cursor.execute(f"PRAGMA busy_timeout = {usual}")
