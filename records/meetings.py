"""Logs a meeting that was held on paper, and corrects, moves or voids any meeting."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief import withdrawing
from people import audit
from people.groups import get_group_in_use
from people.models import Action, Group, Staff, Student
from people.refusals import Invalid, Refused
from people.text import clean_name
from records import signed, tallies, visits
from records.models import Note, Visit
from sessions_app import auditing, scheduling
from sessions_app.access import get_session
from sessions_app.meetings import editing
from sessions_app.models import Meeting
from sessions_app.models.meeting import MeetingQuerySet

TITLE_LIMIT = 200
Minutes = TypeVar("Minutes", int, int | None)


def meetings_of(actor: Staff) -> MeetingQuerySet:
    visits.catch_up(actor)
    return Meeting.objects.visible_to(actor)


def read_meeting(actor: Staff, meeting_id: UUID) -> Meeting:
    meeting = get_object_or_404(meetings_of(actor), pk=meeting_id)
    if meeting.group.is_therapy:
        audit.record_visit(actor, Action.NOTE_READ, meeting.pk, _students(meeting), sealed=True)
    else:
        audit.record_visit(actor, Action.GROUP_READ, meeting.group_id, _students(meeting))
    return meeting


@transaction.atomic
def log_on_paper(
    actor: Staff,
    *,
    group: UUID,
    title: str,
    starts_at: datetime,
    minutes: Mapping[UUID, int] = {},
    length: int = 0,
    debrief_minutes: int | None = None,
    instead_of: UUID | None = None,
) -> Meeting:
    """`minutes` is by student or by client. Whoever else was in the group then has `length`.

    The scheduled session `instead_of` is cancelled.
    """
    found = get_group_in_use(actor, group)
    Group.objects.filter(pk=group).select_for_update(no_key=True).exists()  # against a second tap
    editing.check_past(starts_at)
    members = found.members_at(starts_at)
    spent = dict.fromkeys(members, length) | _by_student(actor, found.everyone(), minutes)
    if not any(spent.values()):
        raise Invalid(_("Give the minutes of at least one student."), "minutes")
    if instead_of:
        if get_session(actor, instead_of).group_id != group:
            raise Invalid(_("That session is another group’s."), "instead_of")
        scheduling.cancel(actor, instead_of)
    meeting = found.meetings.create(
        held_by=actor,
        on_paper=True,
        title=clean_name(title, TITLE_LIMIT, "title"),
        starts_at=starts_at,
        ends_at=starts_at,
        debriefed=None if debrief_minutes is None else debrief_minutes > 0,
    )
    editing.set_minutes(meeting, {who: n for who, n in spent.items() if n or who in members})
    editing.give_to_debrief(meeting, debrief_minutes or 0)
    editing.check_no_overlap(meeting, spent)
    if found.is_therapy:
        meeting.summary = visits.paper_summary(meeting.title)
        visits.write_up(meeting)
    audit.record(actor, Action.MEETING_LOG, meeting.pk, _students(meeting), sealed=found.is_therapy)
    return meeting


@transaction.atomic
def correct(
    actor: Staff,
    meeting_id: UUID,
    *,
    title: str | None = None,
    starts_at: datetime | None = None,
    play_minutes: int | None = None,
    debrief_minutes: int | None = None,
    debriefed: bool | None = None,
    minutes: Mapping[UUID, int | None] = {},
    arrivals: Mapping[UUID, datetime] = {},
    marks: tallies.Marks | None = None,
) -> Meeting:
    """Whatever is left out stays. In `minutes`, None is for someone who wasn't in the group."""
    with _changing(actor, meeting_id, Action.MEETING_CHANGE) as meeting:
        if meeting.voided_at:
            raise Refused(_("This meeting is voided. Restore it to change it."), "voided")
        listed = Student.objects.filter(attendance__meeting=meeting)
        known = meeting.group.everyone() if meeting.on_paper else listed
        minutes = _by_student(actor, known, minutes)
        if None in minutes.values() and not meeting.on_paper:
            raise Invalid(_("Give 0 minutes for someone who was absent."), "minutes")
        if title is not None:
            _retitle(meeting, clean_name(title, TITLE_LIMIT, "title"))
        if starts_at not in (None, meeting.starts_at):
            editing.move_to(meeting, starts_at)
            minutes = dict.fromkeys(editing.absent_before_joining(meeting)) | minutes
        editing.set_length(meeting, play_minutes, debrief_minutes)
        meeting.debriefed = meeting.debriefed if debriefed is None else debriefed
        editing.set_minutes(meeting, {who: n or 0 for who, n in minutes.items()})
        editing.set_arrivals(meeting, arrivals)
        if meeting.group.is_therapy:
            visits.write_up(meeting, minutes)
            tallies.apply(actor, meeting, marks or tallies.Marks(), minutes)
        _take_off(meeting, [who for who, n in minutes.items() if n is None])
    return meeting


def correct_visit(
    actor: Staff,
    visit_id: UUID,
    *,
    starts_at: datetime | None = None,
    minutes: int | None = None,
    marks: tallies.Marks,
) -> Visit:
    """A start that would take them out of the meeting altogether moves the meeting."""
    visit = visits.get_visit(actor, visit_id)
    meeting, who = visit.meeting, visit.client.student_id
    tallies.check_theirs(visit, marks)
    moved, arrivals = None, {}
    if starts_at and meeting.ends_at:
        editing.check_past(starts_at)
        stay = timedelta(seconds=editing.checked_seconds(minutes or visit.minutes, "minutes"))
        if (
            starts_at != visit.starts_at
            and not meeting.starts_at - stay < starts_at < meeting.ends_at
        ):
            moved = meeting.starts_at + (starts_at - visit.starts_at)
        elif stay:
            arrivals = {who: starts_at}
        elif starts_at != visit.starts_at:
            raise Invalid(_("They were absent, so give their minutes too."), "minutes")
    spent = {} if minutes is None else {who: minutes}
    correct(actor, meeting.pk, starts_at=moved, minutes=spent, arrivals=arrivals, marks=marks)
    return visits.get_visit(actor, visit_id)


@transaction.atomic
def set_voided(actor: Staff, meeting_id: UUID, voided: bool) -> Meeting:
    """A voided meeting counts nowhere, and loses nothing, so it can be restored."""
    action = Action.MEETING_VOID if voided else Action.MEETING_RESTORE
    with _changing(actor, meeting_id, action) as meeting:
        meeting.voided_at = (meeting.voided_at or timezone.now()) if voided else None
    return meeting


@contextmanager
def _changing(actor: Staff, meeting_id: UUID, action: Action) -> Iterator[Meeting]:
    """Saves it, and tells the audit trail, signed notes and reviewers, if anything has changed."""
    meeting = get_object_or_404(meetings_of(actor), pk=meeting_id)
    session = meeting.session_id and get_session(actor, meeting.session_id, lock=True)
    meeting = get_object_or_404(Meeting.objects.select_for_update(no_key=True), pk=meeting_id)
    if meeting.is_running:
        raise Refused(_("This meeting has been resumed. Change it once it has ended."), "running")
    facts, stays, was_voided = _facts(meeting), _stays(meeting), meeting.voided_at
    with signed.correcting(actor, Note.objects.of(meeting)):
        yield meeting
        meeting.save()
    now = _stays(meeting)
    changed = {who for who in stays | now if was_voided or stays.get(who) != now.get(who)}
    editing.check_no_overlap(meeting, changed)
    if (facts, stays) != (_facts(meeting), now):
        audit.record(actor, action, meeting.pk, stays | now, sealed=meeting.group.is_therapy)
        withdrawing.outdate_figures(meeting)
        if session:
            auditing.record_change(actor, session)
            session.revisions.update(held_at=session.held_at)


def _facts(meeting: Meeting) -> object:
    return Meeting.objects.values().get(pk=meeting.pk)


def _stays(meeting: Meeting) -> dict[UUID, object]:
    rows = meeting.attendance.values_list("student", "starts_at", "seconds")
    return {student: times for student, *times in rows}


def _students(meeting: Meeting) -> list[UUID]:
    return list(meeting.attendance.values_list("student", flat=True))


def _by_student(
    actor: Staff, known: QuerySet[Student], minutes: Mapping[UUID, Minutes]
) -> dict[UUID, Minutes]:
    students = dict(actor.clients.filter(pk__in=minutes).values_list("pk", "student"))
    found = {students.get(who, who): number for who, number in minutes.items()}
    if found.keys() - {*known.values_list("pk", flat=True)}:
        raise Invalid(_("Give minutes only for students who could have been there."), "minutes")
    return found


def _retitle(meeting: Meeting, title: str) -> None:
    if not meeting.on_paper and title != meeting.title:
        raise Invalid(_("A session that was run in Aside keeps its scenario’s title."), "title")
    if meeting.summary == visits.paper_summary(meeting.title):
        meeting.summary = visits.paper_summary(title)
    meeting.title = title


def _take_off(meeting: Meeting, students: Collection[UUID]) -> None:
    """Someone with a note stays, as absent, since it may hold the therapist's words."""
    rows = meeting.attendance.filter(student__in=students)
    Visit.objects.filter(attendance__in=rows, note=None).delete()
    rows.filter(visit=None).delete()
