from datetime import timedelta
from uuid import UUID

from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from debrief.frameworks import six_phases
from sessions_app import scheduling, stages
from sessions_app.access import get_session
from web.forms.sessions import ScheduleForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def schedule(request: StaffRequest) -> HttpResponse:
    now = timezone.now()
    next_quarter = now + timedelta(minutes=15 - now.minute % 15)
    form = ScheduleForm(request.user, posted(request), next_quarter, group=request.GET.get("group"))
    if not form.groups:
        messages.info(request, _("A session is for a group, so make one first."))
        return redirect("new-group")
    if session := submit(form, scheduling.schedule, request.user):
        return redirect("session", session.pk)
    return render(request, "sessions/schedule.html", {"form": form, "session": None})


def reschedule(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    form = ScheduleForm(
        request.user, posted(request), scenario=session.lesson.scenario.id, **model_to_dict(session)
    )
    if submit(form, scheduling.reschedule, request.user, session_id):
        return redirect("session", session_id)
    return render(request, "sessions/schedule.html", {"form": form, "session": session})


def overview(request: StaffRequest, session_id: UUID) -> HttpResponse:
    context = {"session": get_session(request.user, session_id), "framework": six_phases()}
    return render(request, "sessions/overview.html", context)


@require_POST
def cancel(request: StaffRequest, session_id: UUID) -> HttpResponse:
    scheduling.cancel(request.user, session_id)
    messages.success(request, _("The session was cancelled."))
    return redirect("today")


@require_POST
def open_session(request: StaffRequest, session_id: UUID) -> HttpResponse:
    stages.open_session(request.user, session_id)
    return redirect("run", session_id)
