"""Report files: asked for here, made by a Celery task, and kept for a day."""

import logging
from datetime import timedelta
from uuid import UUID

from celery import shared_task
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief.models import Export
from debrief.reports.building import build_report
from debrief.reports.formats import RENDERERS
from people.models import Staff
from people.rates import Rate
from people.refusals import Invalid, Refused
from sessions_app.access import run_session
from sessions_app.models import Stage

logger = logging.getLogger(__name__)

REQUESTS = Rate("export", per_minute=60)
KEPT_FOR = timedelta(days=1)
LOST_AFTER = {
    Export.Status.QUEUED: timedelta(seconds=10),
    Export.Status.RUNNING: timedelta(minutes=2),
}


def request_export(actor: Staff, session_id: UUID, format: str) -> Export:
    session = run_session(actor, session_id, Stage.DEBRIEF, Stage.ENDED, lock=False)
    if format not in RENDERERS:
        raise Invalid(_("Choose PDF or CSV."), "format")
    REQUESTS.count(actor.pk)
    export = session.exports.create(requested_by=actor, format=format)
    _dispatch(export.pk)
    return export


def get_export(actor: Staff, export_id: UUID) -> Export:
    return get_object_or_404(Export.objects.visible_to(actor), pk=export_id)


def finished_export(actor: Staff, export_id: UUID) -> Export:
    export = get_export(actor, export_id)
    if export.status != Export.Status.DONE:
        raise Refused(export.error or _("That file isn’t ready yet."), "not_ready")
    return export


@shared_task
def make_export(export_id: UUID) -> None:
    row = Export.objects.filter(pk=export_id)
    now = timezone.now()
    if not row.filter(status=Export.Status.QUEUED).update(
        status=Export.Status.RUNNING, percent=10, touched_at=now
    ):
        return  # another worker has it
    export = row.get()
    try:
        report = build_report(export.requested_by, export.session_id)
        row.update(percent=50)
        content = RENDERERS[export.format](report)
        row.update(percent=90)
        export.file.save(f"{export.pk}.{export.format}", ContentFile(content), save=False)
    except Exception:
        logger.exception("Export %s failed", export_id)
        error = _("The file couldn’t be made. Try again; the server’s log has the cause.")
        row.update(status=Export.Status.FAILED, error=error)
    else:
        row.update(status=Export.Status.DONE, percent=100, file=export.file.name)


@shared_task
def requeue_lost() -> None:
    now = timezone.now()
    for status, patience in LOST_AFTER.items():
        lost = Export.objects.filter(status=status, touched_at__lt=now - patience)
        for export_id in list(lost.values_list("pk", flat=True)):
            if lost.filter(pk=export_id).update(status=Export.Status.QUEUED, touched_at=now):
                _dispatch(export_id)


@shared_task
def delete_expired() -> None:
    """Goes by the files, so that one whose session has been deleted goes too."""
    Export.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    names = default_storage.listdir("exports")[1] if default_storage.exists("exports") else []
    wanted = {str(pk) for pk in Export.objects.values_list("pk", flat=True)}
    for name in names:
        if name[:36] not in wanted:
            default_storage.delete(f"exports/{name}")


def _dispatch(export_id: UUID) -> None:
    # Robust, because the sweep will send it again if the broker is down.
    transaction.on_commit(lambda: make_export.delay(export_id), robust=True)
