from celery import shared_task

from sessions_app import timekeeping
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Session, Stage
from sessions_app.playing import settle_overdue
from sessions_app.progress import progress_of_all


@shared_task
def sweep_timers() -> None:
    """Keeps time for tables that no screen is watching."""
    timekeeping.check_all(Session.objects.all())
    playing = Session.objects.filter(stage=Stage.PLAY).values("pk")
    for session_id, progress in progress_of_all(playing).items():
        for number, line in progress.lines.items():
            settle_overdue(store.up_to(TableRef(session_id, number), line).ref)
