"""Deletes each kind of record once it is older than an admin has said to keep it."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from celery import shared_task
from dateutil.relativedelta import relativedelta
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct

from people import audit
from people.models import Action, Group, Organisation, Role, Staff
from people.refusals import Invalid
from records import signed, visits
from records.models import Client, FollowUp, Goal, RecordsRequest, Retention, Visit
from records.oversight import clearing, erasing, possible_mentions, scrubbing
from records.oversight.requesting import held_students
from sessions_app import fanout
from sessions_app.log import store
from sessions_app.models import LIVE, Attendance, Concern, LessonCopy, Meeting, Participant, Session

Kind = Retention.Kind
Policy = Mapping[str, int | None]
MOST_MONTHS, BATCH = 1_200, 200


class Due(Struct, frozen=True):
    deleted: int
    held: int


class Rule(NamedTuple):
    older: Callable[[Organisation, datetime], QuerySet[Any]]
    students: str  # the way from a row to the students whose hold would keep it
    delete: Callable[[Any], object]


def policy_of(actor: Staff) -> dict[str, int | None]:
    """Empty until an admin has set one."""
    actor.require(Role.ADMIN)
    return dict(actor.organisation.retention.values_list("kind", "months"))


def preview(actor: Staff, policy: Policy) -> dict[str, Due]:
    """What that policy would delete now, counting groups that its other rules would leave empty."""
    actor.require(Role.ADMIN)
    found: dict[str, Due] = {}
    going: dict[str, QuerySet[Any]] = {
        Kind.SESSIONS: Session.objects.none(),
        Kind.THERAPY: Client.objects.none(),
    }
    for kind, months in _checked(policy).items():
        if months:
            older = _older(actor.organisation, kind, months)
            if kind == Kind.GROUPS:
                older = _groups(
                    actor.organisation, _ago(months), going[Kind.SESSIONS], going[Kind.THERAPY]
                )
            going[kind] = _due(kind, older)
            count, total = going[kind].count(), older.count()
            if kind == Kind.SESSIONS:
                paper = _on_paper(actor.organisation, months)
                count, total = count + _not_held(paper).count(), total + paper.count()
            found[kind] = Due(count, total - count)
    return found


@transaction.atomic
def set_policy(actor: Staff, policy: Policy) -> None:
    actor.require(Role.ADMIN)
    for kind, months in _checked(policy).items():
        actor.organisation.retention.update_or_create(kind=kind, defaults={"months": months})
    audit.record(actor, Action.POLICY)
    transaction.on_commit(apply_policies.delay, robust=True)  # or else the timetable gets to it


@shared_task
def apply_policies() -> None:
    for organisation in Organisation.objects.filter(retention__months__gt=0).distinct():
        policy = dict(organisation.retention.exclude(months=None).values_list("kind", "months"))
        visits.catch_up_with(organisation.groups.all())
        on_paper = _expire_paper(organisation, policy.get(Kind.SESSIONS))
        if on_paper + sum(_expire(organisation, k, policy[k]) for k in RULES if k in policy):
            with transaction.atomic():
                _tidy(organisation)


def _expire(organisation: Organisation, kind: str, months: Any) -> int:
    """A transaction for each record, so that games go on, and a hold placed meanwhile counts."""
    count, due = 0, _due(kind, _older(organisation, kind, months))
    if kind == Kind.SESSIONS:
        due = due.filter(sequel=None)  # a continued game goes from its last day back
    while batch := list(due.values_list("pk", flat=True)[:BATCH]):
        for pk in batch:
            if kind == Kind.WORDS:
                clearing.bring_reviews_up_to_date([pk])
            with transaction.atomic():
                for row in due.filter(pk=pk).select_for_update(of=["self"]):
                    about = type(row).objects.filter(pk=pk).values_list(RULES[kind].students)
                    students = [student for (student,) in about if student]
                    if isinstance(row, Concern):  # its writer may have been promised no name
                        students = [student.pk for student in row.authors]
                    audit.record(organisation, Action.EXPIRE, pk, students, sealed=True)
                    RULES[kind].delete(row)
                    count += 1
    return count


def _on_paper(organisation: Organisation, months: int) -> QuerySet[Meeting]:
    """A class's are kept as long as its sessions. A therapy group's are in clients' files."""
    classes = organisation.groups.filter(kind=Group.Kind.CLASS)
    return Meeting.objects.filter(group__in=classes, session=None, starts_at__lt=_ago(months))


def _not_held(meetings: QuerySet[Meeting]) -> QuerySet[Meeting]:
    return meetings.exclude(attendance__student__in=held_students())


@transaction.atomic
def _expire_paper(organisation: Organisation, months: int | None) -> int:
    due = list(_not_held(_on_paper(organisation, months))) if months else []
    for meeting in due:
        students = list(meeting.attendance.values_list("student", flat=True))
        audit.record(organisation, Action.EXPIRE, meeting.pk, students, sealed=True)
        meeting.delete()
    return len(due)


def _ago(months: int) -> datetime:
    return timezone.now() - relativedelta(months=months)


def _older(organisation: Organisation, kind: str, months: int) -> QuerySet[Any]:
    return RULES[kind].older(organisation, _ago(months))


def _due(kind: str, older: QuerySet[Any]) -> QuerySet[Any]:
    held = older.model.objects.filter(**{f"{RULES[kind].students}__in": held_students()})
    due = older.exclude(pk__in=held.values("pk"))
    if kind not in (Kind.SESSIONS, Kind.WORDS):
        return due
    # A continued game replays from its earlier days and quotes them, so it goes as a whole.
    gone = Q(sequel__cleared_at__isnull=False) if kind == Kind.WORDS else Q(pk=None)
    waiting = dict(due.exclude(Q(sequel=None) | gone).values_list("pk", "sequel"))
    ending = {*due.filter(continues__isnull=False).values_list("pk", flat=True)} - waiting.keys()
    while joining := {pk for pk, sequel in waiting.items() if sequel in ending} - ending:
        ending |= joining
    return due.exclude(pk__in=waiting.keys() - ending)


def _sessions(organisation: Organisation, before: datetime) -> QuerySet[Session]:
    sessions = Session.objects.records().filter(group__organisation=organisation)
    sessions = sessions.alias(last=Coalesce("ended_at", "clock_ends_at", "starts_at"))
    return sessions.filter(last__lt=before).exclude(stage__in=LIVE, joining_until__gt=before)


def _with_words(organisation: Organisation, before: datetime) -> QuerySet[Session]:
    played = Exists(Participant.objects.filter(session=OuterRef("pk")))
    return _sessions(organisation, before).filter(played, cleared_at=None)


def _files(organisation: Organisation, before: datetime) -> QuerySet[Client]:
    """Counted from the last visit or goal. One who is still in a therapy group is current."""
    recent = Exists(
        Visit.objects.filter(client=OuterRef("pk"), attendance__meeting__starts_at__gte=before)
    )
    recent_goal = Exists(Goal.objects.filter(client=OuterRef("pk"), created_at__gte=before))
    groups = Group.objects.filter(students=OuterRef("student"), kind=Group.Kind.THERAPY)
    current = groups.filter(Q(listed_at__gte=before) | Q(sessions__starts_at__gte=before))
    clients = Client.objects.filter(therapist__organisation=organisation)
    return clients.filter(~recent, ~recent_goal, ~Exists(current))


def _follow_ups(organisation: Organisation, before: datetime) -> QuerySet[FollowUp]:
    return FollowUp.objects.filter(owner__organisation=organisation, closed_at__lt=before)


def _concerns(organisation: Organisation, before: datetime) -> QuerySet[Concern]:
    return organisation.concerns.filter(closed_at__lt=before)


def _groups(
    organisation: Organisation, before: datetime, sessions_going: Any = (), files_going: Any = ()
) -> QuerySet[Group]:
    sessions = Session.objects.filter(group=OuterRef("pk")).exclude(pk__in=sessions_going)
    met = Visit.objects.filter(attendance__meeting__group=OuterRef("pk"))
    met = met.exclude(client__in=files_going)
    on_paper = Meeting.objects.filter(
        group=OuterRef("pk"), session=None, group__kind=Group.Kind.CLASS
    )
    return organisation.groups.filter(
        ~Exists(sessions), ~Exists(met), ~Exists(on_paper), listed_at__lt=before, practice=False
    )


def _requests(organisation: Organisation, before: datetime) -> QuerySet[RecordsRequest]:
    lapsed = Q(kind=RecordsRequest.Kind.EMERGENCY, opened_at__lt=before)
    return organisation.requests.filter(Q(closed_at__lt=before) | lapsed, holding=False)


def _clear_session(session: Session) -> None:
    clearing.erase_all_words(session)
    clearing.override_reviews([session.pk])
    Session.objects.filter(pk=session.pk).update(cleared_at=timezone.now())
    store.forget(session.pk)


def _delete_session(session: Session) -> None:
    """Therapy notes and concerns have their own periods, so they outlast it."""
    signed.withhold_for_good(session)
    Attendance.objects.filter(meeting__session=session, visit=None).delete()
    if session.meetings.held().filter(debriefed=True).exists():  # so it wasn't skipped
        session.meetings.filter(debriefed=False).update(debriefed=None)
    session.meetings.exclude(attendance=None).update(session=None)
    fanout.announce(session.pk)
    store.forget(session.pk)
    session.delete()


def _delete_file(client: Client) -> None:
    """Off the therapist's lists too, or the caseload would take them on again."""
    theirs = Group.objects.filter(facilitator=client.therapist_id, kind=Group.Kind.THERAPY)
    client.student.groups.remove(*theirs)
    client.student.past_memberships.filter(group__in=theirs).delete()
    erasing.delete_files(Client.objects.filter(pk=client.pk))


def _delete_group(group: Group) -> None:
    group.meetings.all().delete()  # any that are left are in nobody's file
    group.delete()


def _tidy(organisation: Organisation) -> None:
    """A student with nothing left is deleted too."""
    unlisted = organisation.students.filter(
        groups=None,
        participations=None,
        attendance=None,
        clients=None,
        follow_ups=None,
        concerns=None,
        quoted_in=None,
    )
    erasing.delete_students(unlisted.exclude(pk__in=held_students()))
    LessonCopy.objects.filter(sessions=None).delete()
    possible_mentions.bring_up_to_date(organisation.possible_mentions.all())
    clearing.withdraw_exports(organisation)
    scrubbing.ask()


def _checked(policy: Policy) -> dict[str, int | None]:
    for kind, months in policy.items():
        if kind not in Kind.values or not (months is None or 1 <= months <= MOST_MONTHS):
            message = _("Give from 1 to %d months, or nothing to keep them.") % MOST_MONTHS
            raise Invalid(message, kind)
    return {kind: policy.get(kind) for kind in Kind.values}


# In the order that they run, since each can free rows for the next.
RULES: dict[str, Rule] = {
    Kind.SESSIONS: Rule(_sessions, "participants__student", _delete_session),
    Kind.WORDS: Rule(_with_words, "participants__student", _clear_session),
    Kind.THERAPY: Rule(_files, "student", _delete_file),
    Kind.FOLLOW_UPS: Rule(_follow_ups, "student", FollowUp.delete),
    Kind.CONCERNS: Rule(_concerns, "students", Concern.delete),
    Kind.GROUPS: Rule(_groups, "students", _delete_group),
    Kind.REQUESTS: Rule(_requests, "matches__student", RecordsRequest.delete),
}
