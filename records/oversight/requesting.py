"""Opening a request, settling whose records it covers, and its hold on deletion."""

from collections.abc import Collection
from datetime import date
from typing import Any, NamedTuple
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from people import audit, notices
from people.masking import words_of
from people.models import Action, Notice, Role, Staff, Student
from people.models.group import NAME_LIMIT
from people.rates import Rate
from people.refusals import Invalid, Refused
from people.text import clean_name, clean_text
from records.models import Match, PossibleMention, RecordsRequest
from records.oversight import finding
from sessions_app.planning import check_year

Kind = RecordsRequest.Kind
SEARCHES = Rate("request", per_minute=20)
MOST_MATCHES = 50
_NOTICES: dict[str, Notice.Kind] = {
    Kind.COPY: Notice.Kind.REQUEST,
    Kind.ERASURE: Notice.Kind.ERASURE,
    Kind.EMERGENCY: Notice.Kind.EMERGENCY,
}


class Candidate(NamedTuple):
    student: Student
    included: bool | None
    where: list[str]


def requests_of(actor: Staff) -> QuerySet[RecordsRequest]:
    actor.require(Role.ADMIN)
    waiting = PossibleMention.objects.filter(request=OuterRef("pk"))
    return actor.organisation.requests.annotate(unfinished=Exists(waiting))


def get_request(actor: Staff, request_id: UUID) -> RecordsRequest:
    return get_object_or_404(requests_of(actor), pk=request_id)


def get_open(actor: Staff, request_id: UUID, *kinds: RecordsRequest.Kind) -> RecordsRequest:
    """The only way that an admin reaches therapy records."""
    request = get_request(actor, request_id)
    if request.kind == Kind.EMERGENCY and request.opened_by != actor:
        raise PermissionDenied(_("Emergency access is only for the admin who took it."))
    if not request.is_open:
        raise Refused(_("This is closed, so it opens nothing."), "closed")
    if kinds and request.kind not in kinds:
        raise Refused(_("That isn’t part of this kind of request."), "wrong_kind")
    return request


def get_settled(actor: Staff, request_id: UUID, *kinds: RecordsRequest.Kind) -> RecordsRequest:
    request = get_open(actor, request_id, *kinds)
    if not is_settled(request):
        raise Refused(_("First confirm which records are this student’s."), "unsettled")
    return request


def is_settled(request: RecordsRequest) -> bool:
    decisions = set(request.matches.values_list("included", flat=True))
    return True in decisions and None not in decisions


@transaction.atomic
def open_request(
    actor: Staff,
    kind: str,
    *,
    name: str,
    external_id: str = "",
    requester: str = "",
    due_on: date | None = None,
    reason: str = "",
) -> RecordsRequest:
    actor.require(Role.ADMIN)
    request = RecordsRequest(organisation=actor.organisation, kind=kind, opened_by=actor)
    request.name, request.holding = clean_name(name, NAME_LIMIT), kind == Kind.COPY
    if kind == Kind.EMERGENCY:
        request.reason = notices.stated(reason)
    else:
        check_year(due_on, "due_on")
        request.requester, request.due_on = clean_name(requester, 200, "requester"), due_on
        request.reason = clean_text(reason, notices.REASON_LIMIT, "reason")
    if kind == Kind.COPY and due_on is None:
        raise Invalid(_("Give the day that the answer is due."), "due_on")
    request.save()
    action = Action.EMERGENCY if kind == Kind.EMERGENCY else Action.REQUEST_OPEN
    found = _match(actor, request, action, request.name, external_id)
    if len(found) == 1 and words_of(found[0].name) == words_of(request.name):
        request.matches.update(included=True)
    return request


@transaction.atomic
def look_further(actor: Staff, request_id: UUID, *, name: str, external_id: str = "") -> int:
    """For a child whom someone has listed under another name. How many more rows it found."""
    request, name = get_open(actor, request_id), clean_name(name, NAME_LIMIT)
    return len(_match(actor, request, Action.REQUEST_CHANGE, name, external_id))


def candidates(actor: Staff, request_id: UUID) -> list[Candidate]:
    matches = get_open(actor, request_id).matches.select_related("student")
    return [Candidate(m.student, m.included, _whereabouts(m.student)) for m in matches]


@transaction.atomic
def confirm(actor: Staff, request_id: UUID, *, students: Collection[UUID]) -> RecordsRequest:
    """Two children can share a name, so a person says which rows are this one's."""
    request = get_open(actor, request_id)
    request.matches.update(included=False)
    if not request.matches.filter(student__in=students).update(included=True):
        raise Invalid(_("Tick at least one of the listed records."), "students")
    request.name = finding.fullest_name(request.students)  # whatever was typed to find them
    request.save(update_fields=["name"])
    record(actor, Action.REQUEST_CHANGE, request)
    return request


@transaction.atomic
def set_hold(actor: Staff, request_id: UUID, holding: bool) -> RecordsRequest:
    """A closed request may go on holding, for a dispute. An open one always holds."""
    request = get_request(actor, request_id)
    if request.kind != Kind.COPY or request.is_open:
        raise Refused(_("Only a closed records request has a hold to change."), "wrong_kind")
    request.holding = holding
    request.save(update_fields=["holding"])
    record(actor, Action.REQUEST_CHANGE, request)
    return request


@transaction.atomic
def close(actor: Staff, request_id: UUID, *, keep_hold: bool = False) -> RecordsRequest:
    request = get_open(actor, request_id)
    request.closed_at, request.holding = timezone.now(), request.holding and keep_hold
    request.redactions, request.left_out, request.previewed = [], [], ""
    request.save()
    record(actor, Action.REQUEST_CHANGE, request)
    return request


def held_students() -> QuerySet[Match, Any]:
    return Match.objects.holds().values("student")


def record(actor: Staff, action: Action, request: RecordsRequest) -> None:
    students = request.matches.exclude(included=False).values_list("student", flat=True)
    audit.record(actor, action, request.pk, students, sealed=True)


def tell_therapists(
    actor: Staff, request: RecordsRequest, kind: Notice.Kind, student: Student
) -> None:
    asked_by = _("Asked for by %s.") % request.requester if request.requester else ""
    for therapist in finding.therapists_of(student):
        notices.tell(therapist, actor, kind, f"{asked_by} {request.reason}".strip(), student)


def _match(
    actor: Staff, request: RecordsRequest, action: Action, name: str, external_id: str
) -> list[Student]:
    """A therapist is told as soon as a client's row is so much as listed."""
    SEARCHES.count(actor.pk)
    external_id = clean_text(external_id, NAME_LIMIT, "external_id")
    known = set(request.matches.values_list("student", flat=True))
    found = [
        s for s in finding.anywhere(actor.organisation, name, external_id) if s.pk not in known
    ]
    if len(known) + len(found) > MOST_MATCHES:
        raise Invalid(_("That fits too many students. Give their whole name."), "name")
    for student in sorted(found, key=lambda each: (each.name, each.external_id)):
        request.matches.create(student=student)
        tell_therapists(actor, request, _NOTICES[request.kind], student)
    record(actor, action, request)
    return found


def _whereabouts(student: Student) -> list[str]:
    classes = [f"{g} ({g.facilitator})" for g in finding.groups_of([student]) if not g.is_therapy]
    return classes + [_("Therapy (%s)") % each for each in finding.therapists_of(student)]
