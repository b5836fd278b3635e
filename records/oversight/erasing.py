"""Erases one student. Only a hold stands in its way."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief.models import Answer, Debrief
from people.models import Action, Notice, Staff, Student
from people.refusals import Refused
from records import visits
from records.models import (
    Client,
    Disclosure,
    FollowUp,
    Goal,
    Match,
    Note,
    RecordsRequest,
    Visit,
)
from records.oversight import clearing, finding, requesting, scrubbing
from records.oversight.mentions import Mention, find_mentions
from records.oversight.requesting import Kind
from records.safeguarding import erasure
from sessions_app.actors import SYSTEM
from sessions_app.log import authors, store
from sessions_app.log.controls import SeatsChanged
from sessions_app.models import Attendance, LessonCopy, Meeting, Participant, Session

# Every relation that leads back to a student, and how an erasure deals with it.
# A test fails when the models have one that is not here.
RELATIONS = {
    "people.Membership.student": "cascade",
    "people.PastMembership.student": "cascade",
    "people.KeepApart.one": "cascade",
    "people.KeepApart.other": "cascade",
    "people.Notice.student": "its reason is blanked, and the link cleared",
    "people.AuditLink.student": "kept: a bare id that no longer leads to anyone",
    "sessions_app.Participant.student": "deleted",
    "sessions_app.Attendance.student": "deleted, and the meeting keeps its size",
    "sessions_app.Device.participant": "cascade",
    "sessions_app.Seat.participant": "cascade",
    "sessions_app.Entry.participant": "its words are erased, and the move stands",
    "sessions_app.Concern_students.student": "deleted, unless it is open and may be another's",
    "sessions_app.Concern_writers.student": "the line that it quotes is erased",
    "debrief.Answer.participant": "cascade",
    "debrief.Phase_ready.participant": "cascade",
    "records.Client.student": "deleted",
    "records.Goal.client": "deleted",
    "records.Terms.goal": "cascade",
    "records.Observation.terms": "deleted with its visit",
    "records.Visit.client": "deleted",
    "records.Visit.attendance": "deleted",
    "records.Observation.visit": "cascade",
    "records.Note.visit": "cascade",
    "records.Addendum.note": "cascade",
    "records.FollowUp.student": "deleted",
    "records.Match.student": "cascade; its request and disclosure lose their names and content",
}


class Plan(NamedTuple):
    counts: dict[str, int]
    mentions: list[Mention]  # those that an admin may read
    private_mentions: int
    held: bool


def plan(actor: Staff, request_id: UUID) -> Plan:
    request = requesting.get_settled(actor, request_id, Kind.ERASURE)
    students = _caught_up(request)
    listed = Participant.objects.filter(student__in=students)
    # Not unnamed answers or concerns, where even a count would tell too much.
    named = Answer.objects.attributed().filter(participant__in=listed)
    lines = [
        spoken.alone
        for each in listed
        for spoken in authors.spoken_by(each)
        if not spoken.entry.caught
    ]
    counts = {
        _("Sessions"): listed.count(),
        _("Lines"): lines.count(True),
        _("Team lines"): lines.count(False),
        _("Answers"): named.exclude(values=[]).count(),
        _("Goals"): Goal.objects.filter(client__student__in=students).count(),
        _("Notes"): Note.objects.filter(visit__client__student__in=students).count(),
        _("Follow-ups"): FollowUp.objects.filter(student__in=students).count(),
    }
    found = find_mentions(students)
    shown = [mention for mention in found if not mention.private]
    requesting.record(actor, Action.PACKET_READ, request)
    return Plan(counts, shown, len(found) - len(shown), _is_held(students))


def erase(
    actor: Staff, request_id: UUID, *, mentions: Collection[str] | None = None
) -> RecordsRequest:
    """`mentions` are the keys of those to take the name out of; by default, the certain ones."""
    request = requesting.get_settled(actor, request_id, Kind.ERASURE)
    students = _caught_up(request)
    chosen = [
        mention
        for mention in find_mentions(students)
        if mention.private or (mention.sure if mentions is None else mention.key in mentions)
    ]
    mentioning = {session_id for mention in chosen for session_id in mention.sessions}
    listed = Participant.objects.filter(student__in=students)
    touched = mentioning | {*listed.values_list("session", flat=True)}
    Session.objects.filter(pk__in=touched).exclude(
        revisions=None
    ).mark_changed()  # by a rename, say
    clearing.bring_reviews_up_to_date(touched)
    with transaction.atomic():
        # Sessions first, as every other change locks them.
        sessions = list(Session.objects.filter(pk__in=touched).select_for_update().order_by("pk"))
        if _is_held(students):
            message = _("A records request has a hold on this student. Finish or lift that first.")
            raise Refused(message, "held")
        requesting.record(actor, Action.ERASE, request)
        for student in students:
            requesting.tell_therapists(actor, request, Notice.Kind.ERASED, student)
        for mention in chosen:
            mention.remove()
        for person in listed.select_related("session"):
            _leave_session(person)
        _forget_requests(students)
        delete_files(Client.objects.filter(student__in=students))
        _delete_attendance(Attendance.objects.filter(student__in=students))
        FollowUp.objects.filter(student__in=students).delete()
        erasure.forget(actor, students)
        delete_students(Student.objects.filter(pk__in=[student.pk for student in students]))
        for session in sessions:
            Debrief.objects.filter(session=session).update(projected=None)
            store.append_to_all(session, SYSTEM, SeatsChanged())
            if session.pk in mentioning:
                clearing.reread(session)
        LessonCopy.objects.filter(pk__in=[s.copy_id for s in sessions], sessions=None).delete()
        clearing.override_reviews(touched)
        clearing.withdraw_exports(request.organisation)
        scrubbing.ask()
    return requesting.get_request(actor, request_id)


def delete_files(clients: QuerySet[Client]) -> None:
    """Their attendance goes too, unless a session's report still has it."""
    theirs = Visit.objects.filter(client__in=clients)
    rows = Attendance.objects.filter(pk__in=list(theirs.values_list("attendance", flat=True)))
    theirs.delete()
    # A paragraph that is left in nobody's file was about them.
    meetings = Meeting.objects.filter(pk__in=rows.values("meeting"))
    meetings.exclude(attendance__visit__isnull=False).update(summary="")
    _delete_attendance(rows.filter(meeting__session=None))
    Goal.objects.filter(client__in=clients).delete()
    clients.delete()


def _delete_attendance(rows: QuerySet[Attendance]) -> None:
    """A meeting that is left with nobody, and no session, goes too."""
    meetings = list(rows.values_list("meeting", flat=True))
    rows.delete()
    Meeting.objects.filter(pk__in=meetings, session=None, attendance=None).delete()


def delete_students(students: QuerySet[Student]) -> None:
    Notice.objects.filter(student__in=students).update(reason="")
    students.delete()


def _caught_up(request: RecordsRequest) -> list[Student]:
    students = list(request.students)
    for therapist in {each for student in students for each in finding.therapists_of(student)}:
        visits.catch_up(therapist)
    return students


def _is_held(students: list[Student]) -> bool:
    return requesting.held_students().filter(student__in=students).exists()


def _leave_session(person: Participant) -> None:
    session, others = person.session, person.session.participants.exclude(pk=person.pk)
    came = Attendance.objects.present().filter(meeting__session=session)
    there = {*came.values_list("student", flat=True)}
    there.update(session.participants.filter(absent=False).values_list("student", flat=True))
    if there != {person.student_id}:
        clearing.erase_lines(spoken.entry for spoken in authors.spoken_by(person))
    else:  # with nobody else there, every word is about them
        clearing.erase_all_words(session)
        session.concerns.filter(students=None, writers=None).delete()
    if person.table and not others.filter(table=person.table).exists():
        person.table.answers.all().delete()
    person.delete()


def _forget_requests(students: list[Student]) -> None:
    """Those that were never settled too, unless they turned out to be about someone else."""
    matches = Match.objects.filter(student__in=students)
    elsewhere = Match.objects.filter(included=True).exclude(student__in=students).values("request")
    about = matches.filter(Q(included=True) | (Q(included=None) & ~Q(request__in=elsewhere)))
    theirs = RecordsRequest.objects.filter(pk__in=list(about.values_list("request", flat=True)))
    theirs.filter(closed_at=None).update(closed_at=timezone.now())
    theirs.update(name="", requester="", reason="", redactions=[], left_out=[], previewed="")
    Disclosure.objects.filter(request__in=theirs).update(recipient="", content=b"")
