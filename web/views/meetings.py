from datetime import timedelta
from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from people.groups import read_group
from people.namesakes import screen_names
from records import documents, measures, meetings
from records.models import Goal, Visit
from records.tallies import Marks
from sessions_app.access import get_session
from sessions_app.meetings import editing
from web.forms.meetings import MeetingForm, PaperForm
from web.forms.submitting import posted, submit
from web.forms.tally import TallyForm
from web.identity import StaffRequest

USUAL_MINUTES = 60


def meeting(request: StaffRequest, meeting_id: UUID) -> HttpResponse:
    found = meetings.read_meeting(request.user, meeting_id)
    held = list(Visit.objects.filter(attendance__meeting=found).in_full())
    form = MeetingForm(request.user, posted(request), found)
    tallies = {visit.client.student_id: TallyForm(posted(request), visit) for visit in held}
    if all([each.is_valid() for each in (form, *tallies.values())]):  # noqa: C419
        parts = [each.cleaned_data for each in tallies.values()]
        marks = Marks(
            *({k: v for part in parts for k, v in part[name].items()} for name in Marks._fields)
        )
        if submit(form, partial(meetings.correct, marks=marks), request.user, meeting_id):
            messages.success(request, _("Saved."))
            return redirect("meeting", meeting_id)
    notes = [visit.note for visit in held if visit.has_note]
    context = {
        "meeting": found,
        "overlap": editing.overlap(found),
        "form": form,
        "tallies": tallies,
        "notes": {note: documents.note_text(note) if note.signed_at else "" for note in notes},
    }
    return render(request, "records/meeting.html", context)


@require_POST
def void(request: StaffRequest, meeting_id: UUID) -> HttpResponse:
    meetings.set_voided(request.user, meeting_id, "restore" not in request.GET)
    return redirect("meeting", meeting_id)


def on_paper(request: StaffRequest, group_id: UUID) -> HttpResponse:
    start = timezone.now() - timedelta(minutes=USUAL_MINUTES)
    return _paper_page(request, group_id, None, starts_at=start, length=USUAL_MINUTES)


def session_on_paper(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    length = (session.ends_at - session.starts_at) // timedelta(minutes=1)
    planned = {"starts_at": session.starts_at, "length": length, "title": session.title}
    return _paper_page(request, session.group_id, session_id, **planned)


def tally_sheet(request: StaffRequest, group_id: UUID) -> HttpResponse:
    group = read_group(request.user, group_id)
    goals = Goal.objects.visible_to(request.user).filter(
        client__student__groups=group, closed_at=None
    )
    rows = [(goal, measures.options(goal, goal.terms)) for goal in goals]
    students = list(group.students.all())
    names = dict(zip(students, screen_names(students, []), strict=True))
    return render(request, "print/tally.html", {"group": group, "goals": rows, "names": names})


def _paper_page(
    request: StaffRequest, group_id: UUID, instead_of: UUID | None, **initial: object
) -> HttpResponse:
    group = read_group(request.user, group_id)
    form = PaperForm(request.user, posted(request), group, **initial)
    log = partial(meetings.log_on_paper, group=group_id, instead_of=instead_of)
    if logged := submit(form, log, request.user):
        return redirect("meeting", logged.pk)
    return render(request, "records/paper.html", {"form": form, "group": group})
