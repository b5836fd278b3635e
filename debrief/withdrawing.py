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
from people.models import Group
from sessions_app.models import Meeting, Session, Stage


def withdraw(exports: QuerySet[Export]) -> None:
    """For files that hold what is no longer there, or no longer theirs."""
    _delete_files(exports)
    exports.delete()


def outdate(session_ids: Collection[UUID], **_signal: object) -> None:
    """Each file that may quote those sessions says why it has gone, and can be made again."""
    reported = Session.objects.filter(pk__in=session_ids, stage__in=[Stage.DEBRIEF, Stage.ENDED])
    for session in reported.select_related("group__organisation"):
        days = [session.group.organisation.day_of(m.starts_at) for m in session.meetings.all()]
        in_range = Q(first_day__lte=max(days), last_day__gte=min(days)) & _over_dates(session.group)
        zipped = Q(pk__in=_zips_of_revisions(session))
        reason = _("Some words have been hidden since this file was asked for.")
        _outdate(Q(session=session) | in_range | zipped, reason)


def outdate_figures(meeting: Meeting) -> None:
    its_session = Q(session=meeting.session_id, session__isnull=False)
    reason = _("A meeting has been corrected since this file was asked for.")
    _outdate(its_session | _over_dates(meeting.group), reason)


def _over_dates(group: Group) -> Q:
    theirs = Q(requested_by=group.facilitator_id, first_day__isnull=False)
    return theirs & (Q(group=None) | Q(group=group))


def _outdate(which: Q, reason: str) -> None:
    exports = Export.objects.filter(which)
    _delete_files(exports.select_for_update())
    exports.update(
        status=Export.Status.FAILED,
        error=reason,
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
