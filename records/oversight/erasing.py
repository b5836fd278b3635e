"""Erases one student. Only a hold stands in its way."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from debrief.models import Answer
from people import audit
from people.models import Action, Notice, Organisation, Staff, Student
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
from records.oversight import clearing, finding, possible_mentions, requesting
from records.oversight.mentions import Mention, Place, Search
from records.oversight.requesting import Kind
from records.safeguarding import erasure
from sessions_app.log import authors
from sessions_app.models import Attendance, Meeting, Participant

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


erased = Signal()  # inside the transaction, with the `organisation` and the `student_ids`


class Plan(NamedTuple):
    counts: dict[str, int]
    mentions: list[Mention]  # those that an admin may read
    private_mentions: int  # the others that are certain
    waiting: int  # and those that will be left for staff to decide
    held: bool


def plan(actor: Staff, request_id: UUID) -> Plan:
    request = requesting.get_settled(actor, request_id, Kind.ERASURE)
    students = _caught_up(request.students)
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
    found = Search(request.organisation, students).mentions()
    private = [_goes_unasked(mention) for mention in found if not mention.shown]
    requesting.record(actor, Action.PACKET_READ, request)
    shown = [mention for mention in found if mention.shown]
    return Plan(counts, shown, private.count(True), private.count(False), _is_held(students))


def erase(
    actor: Staff,
    request_id: UUID,
    *,
    mentions: Collection[str] | None = None,
    not_names: Collection[str] = (),
) -> RecordsRequest:
    """`mentions` are the keys of those that name the student; by default, the certain ones.

    `not_names` are of those that don't. Any other waits for a decision.
    """
    request = requesting.get_settled(actor, request_id, Kind.ERASURE)
    students = _caught_up(request.students)

    def is_name(mention: Mention) -> bool:
        if mention.shown and mentions is not None:
            return mention.question.key in mentions
        return _goes_unasked(mention)

    with _erasing(request.organisation, students, request, is_name, not_names):
        if _is_held(students):
            message = _("A records request has a hold on this student. Finish or lift that first.")
            raise Refused(message, "held")
        requesting.record(actor, Action.ERASE, request)
        for student in students:
            requesting.tell_therapists(actor, request, Notice.Kind.ERASED, student)
        erasure.forget(actor, students)
    return requesting.get_request(actor, request_id)


def erase_again(organisation: Organisation, student_ids: Sequence[UUID]) -> None:
    """After a restore. Any hold in the restored data had been lifted by the time of the erasure."""
    if students := _caught_up(organisation.students.filter(pk__in=student_ids)):
        request = RecordsRequest.objects.about(students).filter(kind=Kind.ERASURE).first()
        with _erasing(organisation, students, request, _goes_unasked):
            audit.record(organisation, Action.ERASE, None, [s.pk for s in students], sealed=True)
            erasure.forget(None, students)


@contextmanager
def _erasing(
    organisation: Organisation,
    students: list[Student],
    request: RecordsRequest | None,
    is_name: Callable[[Mention], bool],
    not_names: Collection[str] = (),
) -> Iterator[None]:
    """The block runs first, with the sessions locked, and can still refuse."""
    search, ids = Search(organisation, students), [student.pk for student in students]
    found = search.mentions()
    left = {each.question.key for each in found if each.shown} & set(not_names)
    chosen = {each.question.key: each for each in found if is_name(each)}
    chosen = {key: each for key, each in chosen.items() if key not in left}
    listed = Participant.objects.filter(student__in=students)
    touched = {session.pk for each in chosen.values() for session in each.place.setting.sessions}
    with clearing.rewriting(organisation, touched | {*listed.values_list("session", flat=True)}):
        yield
        for place in filter(None, map(Place.afresh, _places_of(chosen.values()))):
            search.remove(place, chosen)
        for person in listed.select_related("session"):
            _leave_session(person)
        _forget_requests(students)
        delete_files(Client.objects.filter(student__in=students))
        _delete_attendance(Attendance.objects.filter(student__in=students))
        FollowUp.objects.filter(student__in=students).delete()
        delete_students(Student.objects.filter(pk__in=ids))
        settled = {*chosen, *left}
        undecided = _places_of(each for each in found if each.question.key not in settled)
        waiting = (each for place in undecided for each in _still_in(place, search, chosen, left))
        possible_mentions.keep(organisation, request, waiting, search.groups)
        erased.send(None, organisation=organisation, student_ids=ids)


def _goes_unasked(mention: Mention) -> bool:
    """Nobody could ever decide about an unnamed answer that too few wrote to be shown."""
    return mention.question.certain or mention.place.setting.unreadable


def _places_of(mentions: Iterable[Mention]) -> Iterable[Place]:
    return {(each.place.source, each.place.row.pk): each.place for each in mentions}.values()


def _still_in(
    place: Place, search: Search, removed: Collection[str], left: Collection[str]
) -> list[Mention]:
    """Removing a name changes its neighbours' keys, so those that were `left` go by their order."""
    fresh = place.afresh()
    now = list(search.in_place(fresh)) if fresh else []
    were = [each.question for each in search.in_place(place) if each.question.key not in removed]
    if [each.word for each in were] != [each.question.word for each in now]:
        were = [each.question for each in now]
    return [each for each, was in zip(now, were, strict=True) if was.key not in left]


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


def _caught_up(rows: QuerySet[Student]) -> list[Student]:
    students = list(rows)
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
    theirs = RecordsRequest.objects.about(students)
    Match.objects.filter(student__in=students).delete()
    theirs.filter(closed_at=None).update(closed_at=timezone.now())
    theirs.update(name="", requester="", reason="", redactions=[], left_out=[], previewed="")
    Disclosure.objects.filter(request__in=theirs).update(recipient="", content=b"")
