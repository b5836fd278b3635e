from datetime import timedelta
from functools import partial
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from people.groups import get_group, read_group
from people.names import screen_names
from records import caseload, documents, measures, observing, visits
from records.models import Goal
from sessions_app.access import get_session
from web.forms.records import PaperForm
from web.forms.submitting import posted, submit
from web.forms.tally import TallyForm
from web.identity import StaffRequest

USUAL_MINUTES = 60


def sitting(request: StaffRequest, sitting_id: UUID) -> HttpResponse:
    found = visits.get_sitting(request.user, sitting_id)
    held = list(found.visits.select_related("client__student", "note"))
    forms = [TallyForm(posted(request), visit) for visit in held]
    if request.method == "POST":
        with transaction.atomic():
            saved = [submit(form, observing.amend, request.user, form.visit.pk) for form in forms]
            transaction.set_rollback(not all(saved))
        if all(saved):
            messages.success(request, _("The minutes and marks are saved."))
            return redirect("sitting", sitting_id)
    notes = [visit.note for visit in held if visit.has_note]
    texts = {note: documents.note_text(note) if note.signed_at else "" for note in notes}
    return render(
        request, "records/sitting.html", {"sitting": found, "forms": forms, "notes": texts}
    )


def on_paper(request: StaffRequest, group_id: UUID) -> HttpResponse:
    start = timezone.now() - timedelta(minutes=USUAL_MINUTES)
    return _paper_page(request, group_id, None, starts_at=start, minutes=USUAL_MINUTES)


def session_on_paper(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    minutes = (session.ends_at - session.starts_at) // timedelta(minutes=1)
    planned = {"starts_at": session.starts_at, "minutes": minutes, "title": session.title}
    return _paper_page(request, session.group_id, session_id, **planned)


def tally_sheet(request: StaffRequest, group_id: UUID) -> HttpResponse:
    group = read_group(request.user, group_id)
    goals = Goal.objects.visible_to(request.user).filter(
        client__student__groups=group, closed_at=None
    )
    rows = [(goal, measures.options(goal.measure, goal.terms)) for goal in goals]
    students = list(group.students.all())
    names = dict(zip(students, screen_names(students, []), strict=True))
    return render(request, "print/tally.html", {"group": group, "goals": rows, "names": names})


def _paper_page(
    request: StaffRequest, group_id: UUID, instead_of: UUID | None, **initial: object
) -> HttpResponse:
    group = get_group(request.user, group_id)
    clients = list(caseload.caseload(request.user).filter(student__groups=group))
    form = PaperForm(request.user, posted(request), clients, **initial)
    log = partial(visits.log_on_paper, group=group_id, instead_of=instead_of)
    if logged := submit(form, log, request.user):
        return redirect("sitting", logged.pk)
    return render(request, "records/paper.html", {"form": form, "group": group})
