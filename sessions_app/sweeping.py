from celery import shared_task

from sessions_app import fanout
from sessions_app.log import store
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Session, Stage
from sessions_app.playing import settle_overdue


@shared_task
def sweep_timers() -> None:
    """Keeps time for tables that no screen is watching."""
    playing = Session.objects.filter(stage=Stage.PLAY).values("pk")
    for session_id, progress in fanout.progress(playing).items():
        for number, line in progress.lines.items():
            settle_overdue(store.up_to(TableRef(session_id, number), line).ref)
