"""Puts each meeting of a therapy group in its clients' files, with a draft note waiting."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from debrief import leading
from debrief.planning import debrief_of
from people.models import Group, Staff
from records import signed
from records.caseload import take_on
from records.models import Client, Note, Visit
from sessions_app import timekeeping
from sessions_app.access import get_session, lock_session
from sessions_app.meetings import running
from sessions_app.models import Meeting, Session


def catch_up(actor: Staff) -> None:
    """Anything that lists meetings, visits or notes calls this first, so none is ever missing."""
    catch_up_with(Group.objects.filter(facilitator=actor))


def catch_up_with(groups: QuerySet[Group]) -> None:
    theirs = Exists(groups.filter(pk=OuterRef("group")))
    timekeeping.check_all(Session.objects.filter(theirs).order_by())
    for meeting in Meeting.objects.filter(theirs, notes_due=True).order_by():
        with transaction.atomic():
            lock_session(meeting.session_id)
            meeting.refresh_from_db()
            if meeting.notes_due:
                write_up(meeting)
                signed.add_corrections(meeting.group.facilitator, Note.objects.of(meeting))


@transaction.atomic
def resume_debrief(actor: Staff, session_id: UUID) -> None:
    """If the same meeting goes on, a note that has been signed will need to say what changed."""
    catch_up(actor)
    leading.resume(actor, session_id)
    signed.remember_facts(Note.objects.of(running.latest(get_session(actor, session_id))))


def get_visit(actor: Staff, visit_id: UUID) -> Visit:
    catch_up(actor)
    ended = Visit.objects.in_full().exclude(attendance__meeting__ends_at=None)
    return get_object_or_404(ended, client__therapist=actor, pk=visit_id)


def visit_at(meeting: Meeting, client: Client) -> Visit:
    attendance = get_object_or_404(meeting.attendance, student=client.student_id)
    return Visit.objects.get_or_create(attendance=attendance, defaults={"client": client})[0]


def write_up(meeting: Meeting, students: Collection[UUID] | None = None) -> None:
    """For everyone, or again for those whose minutes have been corrected."""
    therapist = meeting.group.facilitator
    everyone = meeting.attendance.select_related("student")
    rows = [row for row in everyone if students is None or row.student_id in students]
    take_on(therapist, (row.student for row in rows))
    clients = {client.student_id: client for client in therapist.clients.all()}
    for row in rows:
        visit = visit_at(meeting, clients[row.student_id])
        if row.minutes:
            Note.objects.get_or_create(visit=visit, defaults={"format": _usual_format(therapist)})
    if meeting.session:
        ours = _summaries(meeting.session)
        if meeting.summary in ours.values() or (meeting.notes_due and not meeting.summary):
            done = "debriefed" if meeting.debriefed else "played"
            meeting.summary = ours["resumed" if meeting.number else done]
    meeting.notes_due = False
    meeting.save(update_fields=["summary", "notes_due"])


def paper_summary(title: str) -> str:
    return _("Played “%s” on paper.") % title


def _summaries(session: Session) -> dict[str, str]:
    sentences = {
        "played": _("Role-played “%(title)s” (%(game)s)."),
        "debriefed": _("Role-played “%(title)s” (%(game)s), then debriefed it (%(framework)s)."),
        "resumed": _("Continued the debrief (%(framework)s) of the role-play “%(title)s”."),
    }
    framework = debrief_of(session).framework
    facts = {"title": session.title, "game": session.lesson.title, "framework": framework}
    return {name: sentence % facts for name, sentence in sentences.items()}


def _usual_format(therapist: Staff) -> str:
    """Whichever they last signed."""
    done = Note.objects.visible_to(therapist).exclude(signed_at=None).order_by("signed_at")
    return done.values_list("format", flat=True).last() or Note.Format.DAP
