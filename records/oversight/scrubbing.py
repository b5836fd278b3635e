"""Rewrites the database's files, since a deleted row's bytes otherwise stay in them."""

from datetime import timedelta

from celery import shared_task
from django.db import connection, transaction
from django.utils import timezone

from records.models import Scrub
from sessions_app.models import LIVE, Session

OVERTIME = timedelta(minutes=10)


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
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            tables = connection.introspection.django_table_names(only_existing=True)
            # ANALYZE, because the planner's statistics keep sample values.
            cursor.execute(
                f"VACUUM FULL ANALYZE {', '.join(map(connection.ops.quote_name, tables))}"
            )
            cursor.execute("SELECT 0")
        else:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return not cursor.fetchone()[0]  # a reader can keep the log from being emptied
