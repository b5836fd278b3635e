"""What an admin has done that could open someone's records, told to that person."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from people.models import Notice, Staff, Student
from people.refusals import Invalid
from people.text import clean_text

REASON_LIMIT = 500
NEWS_FOR = timedelta(days=14)


def stated(reason: str) -> str:
    if reason := clean_text(reason, REASON_LIMIT, "reason"):
        return reason
    raise Invalid(_("Give your reason. It is kept, and shown to whoever it affects."), "reason")


def tell(
    staff: Staff, admin: Staff, kind: Notice.Kind, reason: str, student: Student | None = None
) -> None:
    if staff != admin:
        staff.notices.create(by=admin, kind=kind, reason=reason, student=student)


def notices_of(actor: Staff) -> QuerySet[Notice]:
    return actor.notices.select_related("by", "student")


def recent(actor: Staff) -> QuerySet[Notice]:
    return notices_of(actor).filter(at__gt=timezone.now() - NEWS_FOR)
