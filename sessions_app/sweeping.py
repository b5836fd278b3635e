from celery import shared_task
from django.db.models import OuterRef, Subquery

from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Entry, Stage, Table
from sessions_app.playing import settle_overdue


@shared_task
def sweep_timers() -> None:
    """Keeps time for tables that no screen is watching."""
    last_line = Entry.objects.filter(table=OuterRef("pk")).order_by("-number").values("number")[:1]
    running = Table.objects.filter(session__stage=Stage.PLAY)
    for session_id, number, line in running.values_list("session", "number", Subquery(last_line)):
        ref = TableRef(session_id, number)
        if store.peek(ref).number < line:
            store.read(ref)
        settle_overdue(ref)
