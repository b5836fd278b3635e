from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from debrief import leading
from debrief.frameworks import library as frameworks
from records import caseload, visits
from sessions_app import calendar, cautions, rehearsing, scheduling, series, stages
from sessions_app.access import check_stage, get_session
from sessions_app.content import library
from sessions_app.content.editions import make_lesson
from sessions_app.models import Stage
from web.forms.frameworks import ChoiceForm
from web.forms.sessions import CopyForm, ScheduleForm, TimingForm, as_initial
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def schedule(request: StaffRequest) -> HttpResponse:
    now = timezone.now()
    next_quarter = now + timedelta(minutes=15 - now.minute % 15)
    chosen: dict[str, Any] = {k: request.GET[k] for k in ("group", "scenario") if k in request.GET}
    with suppress(ValueError):
        chosen["date"] = date.fromisoformat(request.GET.get("date", ""))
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
    initial = as_initial(earlier)
    initial.update(starts_at=next_week, debrief_day=None)
    form = TimingForm(request.user, posted(request), **initial)
    if session := submit(form, partial(scheduling.schedule, continues=session_id), request.user):
        return redirect("session", session.pk)
    return render(
        request, "sessions/schedule.html", {"form": form, "session": None, "earlier": earlier}
    )


def reschedule(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    if request.method != "POST":
        check_stage(session.stage, Stage.SCHEDULED)
    kind = TimingForm if session.continues else ScheduleForm
    form = kind(request.user, posted(request), **as_initial(session))
    form.change(session)
    moves = submit(form, scheduling.moves, request.user, session_id) or []
    # A series is moved only once these very times have been shown.
    times = " ".join(
        f"{slot.starts_at.timestamp():.0f}-{slot.ends_at.timestamp():.0f}"
        for move in moves
        for slot in calendar.slots_of(move.session)
    )
    if len(moves) == 1 or (moves and request.POST.get("agreed") == times):
        made = submit(form, scheduling.reschedule, request.user, session_id)
        if made is not None:
            messages.success(request, _what_moved(made))
            return redirect("session", session_id)
    context = {
        "form": form,
        "session": session,
        "earlier": session.continues,
        "stale": str(form["sequence"].value()) != str(session.sequence),
        "moves": [] if form.errors else moves,
        "times": times,
    }
    return render(request, "sessions/schedule.html", context)


def overview(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    framework = frameworks.for_session(session)
    later = list(series.rest_of(session).select_related("group").order_by("starts_at"))
    reminders = caseload.reminders(request.user, session)
    private = [topic for each in reminders for topic in each.client.avoid.splitlines()]
    context = {
        "session": session,
        "later": later,
        "cautions": cautions.about(request.user, [session, *later], private),
        "framework": framework,
        "choice": ChoiceForm(
            None,
            frameworks.browse(request.user),
            framework=framework.id,
            short=session.short_debrief,
        ),
        "reminders": reminders,
        "unfinished": scheduling.game_to_continue(session),
    }
    return render(request, "sessions/overview.html", context)


def copy(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    form = CopyForm(request.user, posted(request), session.starts_at + timedelta(hours=1))
    form.initial["group"] = next((pk for pk, _name in form.groups if pk != session.group_id), None)
    if copied := submit(form, scheduling.copy_lesson, request.user, session_id):
        messages.success(request, _("The lesson was copied to %s.") % copied.group)
        return redirect("session", copied.pk)
    return render(request, "sessions/copy.html", {"form": form, "session": session})


@require_POST
def continue_last_game(request: StaffRequest, session_id: UUID) -> HttpResponse:
    scheduling.continue_last_game(request.user, session_id)
    return redirect("session", session_id)


@require_POST
def cancel(request: StaffRequest, session_id: UUID) -> HttpResponse:
    count = scheduling.cancel(request.user, session_id, rest="rest" in request.GET)
    done = ngettext("%d session was cancelled.", "%d sessions were cancelled.", count)
    messages.success(request, done % count)
    return redirect("today")


@require_POST
def open_session(request: StaffRequest, session_id: UUID) -> HttpResponse:
    stages.open_session(request.user, session_id)
    return redirect("run", session_id)


@require_POST
def resume_debrief(request: StaffRequest, session_id: UUID) -> HttpResponse:
    visits.resume_debrief(request.user, session_id)
    return redirect("run", session_id)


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
    session = get_session(request.user, session_id)
    return redirect("run", rehearsing.rehearse(request.user, session.lesson, session.framework).pk)


def _what_moved(made: list[series.Move]) -> str:
    """With the old time, for putting it back."""
    moved = [move for move in made if move.session.starts_at.timestamp() != move.was.timestamp()]
    if not moved:
        return _("Saved.") if made else _("Nothing was changed.")
    said = ngettext(
        "Moved from %(was)s.", "%(count)d sessions were moved, the first from %(was)s.", len(moved)
    )
    was = date_format(timezone.localtime(moved[0].was), "l j F, H:i")
    return said % {"was": was, "count": len(moved)}
