"""Takes an erased student out of concerns, without losing one that another child may need."""

from collections.abc import Collection

from django.db.models import Q
from django.utils.translation import gettext as _

from people import notices
from people.models import Notice, Staff, Student
from records.safeguarding import escalation
from sessions_app.concerns import intake
from sessions_app.models import Concern


def forget(admin: Staff | None, students: Collection[Student]) -> None:
    """Before the students are deleted, which is what unlinks those that are kept."""
    erased = set(students)
    theirs = Concern.objects.filter(Q(students__in=students) | Q(writers__in=students))
    for concern in theirs.distinct():
        authors, writers = set(concern.students.all()), set(concern.writers.all())
        is_open = concern.closed_at is None
        if erased & writers and not (is_open and writers - erased):
            concern.quoted = _("(erased)")
        if erased & authors and not (is_open and (authors | writers) - erased):
            _delete(admin, concern)
            continue
        if erased & authors:
            concern.one_erased = True
            concern.versions = concern.versions if authors - erased else []
        concern.save()


def _delete(admin: Staff | None, concern: Concern) -> None:
    if admin and concern.closed_at is None:
        leads = escalation.leads_of(concern.organisation_id) if concern.passed_at else ()
        for staff in {concern.owner, *leads}:
            notices.tell(staff, admin, Notice.Kind.CONCERN, "")
    intake.signal(concern)
    concern.delete()
