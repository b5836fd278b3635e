"""Report files: asked for here, made by a Celery task, and kept for a day."""

import logging
import os
import tempfile
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from celery import shared_task
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief.models import Export
from debrief.reports import unnaming
from debrief.reports.filenames import file_name
from debrief.reports.group import held_between
from debrief.reports.writing import write
from debrief.review import deciding
from people import audit
from people.groups import get_group
from people.models import Action, Group, Staff
from people.outages import OUTAGES
from people.rates import Rate
from people.refusals import Invalid, Refused
from sessions_app.access import run_session
from sessions_app.models import Stage

logger = logging.getLogger(__name__)

REQUESTS = Rate("export", per_minute=60)
MOST_SESSIONS: dict[str, int] = {
    Export.Kind.GROUP: 250,
    Export.Kind.BUNDLE: 5_000,
    Export.Kind.MOVES: 5_000,
}
KEPT_FOR = timedelta(days=1)
PROGRESS_EVERY = timedelta(seconds=0.5)
LOST_AFTER = {
    Export.Status.QUEUED: timedelta(seconds=10),
    Export.Status.RUNNING: timedelta(seconds=30),
}


def request_export(
    actor: Staff, session_id: UUID, format: str, kind: str = Export.Kind.SESSION, named: bool = True
) -> Export:
    session = run_session(actor, session_id, Stage.DEBRIEF, Stage.ENDED, lock=False)
    day = actor.organisation.day_of(session.held_at)
    if kind == Export.Kind.TAKE_HOME:
        if format not in (Export.Format.PDF, Export.Format.DOCX) or not named:
            raise Invalid(_("Take-home sheets come as PDF or DOCX, with names."), "format")
        name = file_name(format, day, _("take-home"), session.group)
    elif kind == Export.Kind.SESSION:
        title = session if named else _("report")  # a scenario may be named after a child
        name = file_name(format, day, _group_name(session.group, named), title)
    else:
        raise Invalid(_("Choose a session report or take-home sheets."), "kind")
    return _order(actor, format, name, kind=kind, named=named, session=session)


def request_range(
    actor: Staff,
    *,
    kind: str,
    format: str,
    group: UUID | None,
    first_day: date,
    last_day: date,
    named: bool = True,
) -> Export:
    if kind not in MOST_SESSIONS:
        raise Invalid(_("Choose a group report, a zip of session reports, or every move."), "kind")
    if kind == Export.Kind.MOVES and format != Export.Format.CSV:
        raise Invalid(_("Every move comes as CSV."), "format")
    check_range(actor, kind, group, first_day, last_day)
    extension = "zip" if kind == Export.Kind.BUNDLE else format
    whose = _group_name(get_group(actor, group), named) if group else _("all groups")
    name = file_name(extension, whose, Export.Kind(kind).label, first_day, last_day)
    days = {"first_day": first_day, "last_day": last_day}
    return _order(actor, format, name, kind=kind, named=named, group_id=group, **days)


def request_reviewed(actor: Staff, *, format: str, **filters: Any) -> Export:
    """A zip of whatever the review queue shows under those filters."""
    found = deciding.queue(actor, **filters)
    if not (count := found.count()):
        raise Invalid(_("No report matches those filters."))
    _check_count(count, Export.Kind.BUNDLE)
    today = actor.organisation.today()
    name = file_name("zip", _("submitted reports"), *_filtered_to(actor, **filters), today)
    chosen = [str(pk) for pk in found.values_list("pk", flat=True)]
    return _order(actor, format, name, kind=Export.Kind.REVIEWED, revisions=chosen)


def check_range(actor: Staff, kind: str, group: UUID | None, first: date, last: date) -> None:
    if kind == Export.Kind.GROUP and group is None:
        raise Invalid(_("A group report is about one group, so choose one."), "group")
    if not (count := held_between(actor, group, first, last).count()):
        raise Invalid(_("No session was finished between those dates."))
    _check_count(count, kind)


def _check_count(count: int, kind: str) -> None:
    if count > (most := MOST_SESSIONS[kind]):
        message = _("That is %(count)d sessions, and the most is %(most)d. Choose fewer days.")
        raise Invalid(message % {"count": count, "most": most})


def retry(actor: Staff, export_id: UUID) -> Export:
    failed = Export.objects.filter(pk=get_export(actor, export_id).pk, status=Export.Status.FAILED)
    REQUESTS.count(actor.pk)
    if failed.update(status=Export.Status.QUEUED, error="", percent=0, touched_at=timezone.now()):
        _dispatch(export_id)
    return get_export(actor, export_id)


def get_export(actor: Staff, export_id: UUID) -> Export:
    return get_object_or_404(Export.objects.visible_to(actor), pk=export_id)


def finished_export(actor: Staff, export_id: UUID) -> Export:
    export = get_export(actor, export_id)
    if export.status != Export.Status.DONE:
        raise Refused(export.error or _("That file isn’t ready yet."), "not_ready")
    audit.record(actor, Action.DOWNLOAD, export.pk)
    return export


@shared_task
def make_export(export_id: UUID) -> None:
    export = Export.objects.filter(pk=export_id).first()
    if export is None:
        return
    row = Export.objects.filter(pk=export_id, created_at=export.created_at)  # until it is outdated
    now = timezone.now()
    if not row.filter(status=Export.Status.QUEUED).update(
        status=Export.Status.RUNNING, percent=1, touched_at=now
    ):
        return  # another worker has it

    def progress(percent: int) -> None:
        nonlocal now
        if timezone.now() - now > PROGRESS_EVERY:
            row.update(percent=percent, touched_at=(now := timezone.now()))

    try:
        with tempfile.TemporaryFile(dir=settings.DATA_FOLDER) as out:
            write(export, out, progress)
            export.file.save(str(export.pk), File(out), save=False)
    except OUTAGES:
        raise  # it is still marked as running, so the sweep will have it made again
    except Exception as error:
        logger.exception("An export failed")
        row.update(status=Export.Status.FAILED, error=_why(error))
    else:
        if not row.update(status=Export.Status.DONE, percent=100, file=export.file.name):
            export.file.delete(save=False)  # it was withdrawn while it was being made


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
    try:
        names = default_storage.listdir("exports")[1]
    except FileNotFoundError:
        return
    wanted = {str(pk) for pk in Export.objects.values_list("pk", flat=True)}
    for name in names:
        if name[:36] not in wanted:
            default_storage.delete(f"exports/{name}")


def _group_name(group: Group, named: bool) -> str:
    """As the report inside gives it, since a group may be named after a child."""
    return group.name if named else unnaming.mask_for(group)(group.name)


def _filtered_to(actor: Staff, group: str = "", **_others: object) -> list[str]:
    if group == deciding.THERAPY:
        return [_("therapy groups")]
    return [deciding.classes_of(actor).get(pk=group).name] if group else []


def _order(actor: Staff, format: str, filename: str, **subject: Any) -> Export:
    if format not in Export.Format.values:
        raise Invalid(_("Choose PDF, DOCX, XLSX, CSV or JSON."), "format")
    REQUESTS.count(actor.pk)
    export = actor.exports.create(format=format, filename=filename, **subject)
    _dispatch(export.pk)
    return export


def _why(error: Exception) -> str:
    """Never the error's own text, which could quote a student."""
    if isinstance(error, Refused):
        return error.message
    if isinstance(error, OSError) and error.errno:
        return _("The file couldn’t be saved on the server: %s.") % os.strerror(error.errno)
    message = _("The file couldn’t be made, because of a fault in Aside (%s). Its log has more.")
    return message % type(error).__name__


def _dispatch(export_id: UUID) -> None:
    # Robust, because the sweep will send it again if the broker is down.
    transaction.on_commit(lambda: make_export.delay(export_id), robust=True)
