"""Takes back report files that hold what nobody should now be given."""

from collections.abc import Collection
from functools import partial
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief.models import Export
from sessions_app.models import Session, Stage


def withdraw(exports: QuerySet[Export]) -> None:
    """For files that hold what is no longer there, or no longer theirs."""
    _delete_files(exports)
    exports.delete()


def outdate(session_ids: Collection[UUID], **_signal: object) -> None:
    """Each file that may quote those sessions says why it has gone, and can be made again."""
    reported = Session.objects.filter(pk__in=session_ids, stage__in=[Stage.DEBRIEF, Stage.ENDED])
    for session in reported.select_related("group__organisation"):
        day = session.starts_at.astimezone(session.group.organisation.zone).date()
        in_range = Q(requested_by=session.facilitator_id, first_day__lte=day, last_day__gte=day)
        its_group = Q(group=None) | Q(group=session.group_id)
        zipped = Q(pk__in=_zips_of_revisions(session))
        quoting = Export.objects.filter(Q(session=session) | in_range & its_group | zipped)
        _delete_files(quoting.select_for_update())
        quoting.update(
            status=Export.Status.FAILED,
            error=_("Some words have been hidden since this file was asked for."),
            file="",
            created_at=timezone.now(),  # which a worker that is still making it will notice
        )


def _zips_of_revisions(session: Session) -> list[UUID]:
    pinned = {str(pk) for pk in session.revisions.values_list("pk", flat=True)}
    zips = Export.objects.filter(kind=Export.Kind.REVIEWED).values_list("pk", "revisions")
    return [pk for pk, revisions in zips if pinned.intersection(revisions)] if pinned else []


def _delete_files(exports: QuerySet[Export]) -> None:
    for name in filter(None, exports.values_list("file", flat=True)):
        transaction.on_commit(partial(default_storage.delete, name), robust=True)
