from datetime import timedelta
from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from debrief import leading
from debrief.frameworks import six_phases
from sessions_app import rehearsing, scheduling, stages
from sessions_app.access import get_session
from sessions_app.content import library
from sessions_app.content.editions import make_lesson
from web.forms.sessions import ScheduleForm, TimingForm, as_initial
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def schedule(request: StaffRequest) -> HttpResponse:
    now = timezone.now()
    next_quarter = now + timedelta(minutes=15 - now.minute % 15)
    chosen = {name: request.GET[name] for name in ("group", "scenario") if name in request.GET}
    form = ScheduleForm(request.user, posted(request), next_quarter, **chosen)
    if not form.groups:
        messages.info(request, _("A session is for a group, so make one first."))
        return redirect("new-group")
    if session := submit(form, scheduling.schedule, request.user):
        return redirect("session", session.pk)
    return render(
        request, "sessions/schedule.html", {"form": form, "session": None, "earlier": None}
    )


def continue_game(request: StaffRequest, session_id: UUID) -> HttpResponse:
    earlier = get_session(request.user, session_id)
    next_week = timezone.localtime(earlier.starts_at) + timedelta(weeks=1)
    form = TimingForm(
        request.user, posted(request), **as_initial(earlier) | {"starts_at": next_week}
    )
    if session := submit(form, partial(scheduling.schedule, continues=session_id), request.user):
        return redirect("session", session.pk)
    return render(
        request, "sessions/schedule.html", {"form": form, "session": None, "earlier": earlier}
    )


def reschedule(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    kind = TimingForm if session.continues else ScheduleForm
    form = kind(request.user, posted(request), **as_initial(session))
    if submit(form, scheduling.reschedule, request.user, session_id):
        return redirect("session", session_id)
    return render(
        request,
        "sessions/schedule.html",
        {"form": form, "session": session, "earlier": session.continues},
    )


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


def rules_aid(request: StaffRequest, session_id: UUID) -> HttpResponse:
    lesson = get_session(request.user, session_id).lesson
    return render(request, "print/rules.html", {"lesson": lesson})


@require_POST
def reveal(request: StaffRequest, session_id: UUID) -> HttpResponse:
    leading.reveal(request.user, session_id)
    return redirect("report", session_id)


@require_POST
def rehearse(request: StaffRequest) -> HttpResponse:
    scenario = request.GET.get("scenario") or next(iter(library.built_in()))
    lesson = make_lesson(library.get_scenario(request.user, scenario))
    return redirect("run", rehearsing.rehearse(request.user, lesson).pk)


@require_POST
def rehearse_session(request: StaffRequest, session_id: UUID) -> HttpResponse:
    lesson = get_session(request.user, session_id).lesson
    return redirect("run", rehearsing.rehearse(request.user, lesson).pk)
