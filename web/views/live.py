"""The pages that hold a live screen, and the way in for a browser that has no WebSocket."""

from uuid import UUID

import msgspec
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from people.accounts import check_password
from sessions_app import fanout
from sessions_app.access import get_session
from sessions_app.actors import SharedScreen
from sessions_app.models import Stage
from web import identity
from web.forms.accounts import PasswordForm
from web.forms.submitting import posted, submit
from web.gate import open_to
from web.identity import StaffRequest
from web.live import commands
from web.live.frames import Frame, Viewer, encode
from web.live.picture import Picture


@open_to("table_mode")
def run(request: StaffRequest, session_id: UUID) -> HttpResponse:
    viewer = identity.facilitator(request)
    if (locked_to := identity.table_mode(request)) and locked_to != session_id:
        return redirect("run", locked_to)
    if viewer is None or get_session(viewer, session_id).stage == Stage.SCHEDULED:
        return redirect("session", session_id)
    return _screen(request, "live/facilitator.html", viewer, session_id)


@open_to("anyone")
def play(request: HttpRequest) -> HttpResponse:
    player = identity.player(request)
    if player is None:
        return redirect("join")
    return _screen(request, "live/student.html", player, player.session_id)


@open_to("anyone")
@require_POST
def poll_as_facilitator(request: HttpRequest, session_id: UUID) -> HttpResponse:
    return _poll(request, identity.facilitator(request), session_id)


@open_to("anyone")
@require_POST
def poll_as_player(request: HttpRequest) -> HttpResponse:
    player = identity.player(request)
    return _poll(request, player, player.session_id if player else None)


@require_POST
def lock(request: StaffRequest, session_id: UUID) -> HttpResponse:
    if get_session(request.user, session_id).stage in (Stage.SCHEDULED, Stage.OPEN):
        raise Http404
    request.session[identity.TABLE_MODE] = str(session_id)
    request.session.save()
    fanout.announce(session_id)  # this browser's other tabs must lock too
    return redirect("run", session_id)


@open_to("table_mode")
def unlock(request: StaffRequest) -> HttpResponse:
    session_id = identity.table_mode(request)
    if session_id is None:
        return redirect("today")
    form = PasswordForm(posted(request))
    if submit(form, check_password, request.user.email):
        del request.session[identity.TABLE_MODE]
        return redirect("run", session_id)
    return render(request, "accounts/unlock.html", {"form": form, "session_id": session_id})


def _screen(request: HttpRequest, template: str, viewer: Viewer, session_id: UUID) -> HttpResponse:
    picture = Picture(session_id)
    frame = picture.frame(viewer, timezone.now())
    context = {
        "viewer": viewer,
        "session": picture.session,
        "locked": isinstance(viewer, SharedScreen),
        "regions": frame.regions,
        "first_frame": msgspec.to_builtins(msgspec.structs.replace(frame, regions={})),
    }
    return render(request, template, context)


def _poll(request: HttpRequest, viewer: Viewer | None, session_id: UUID | None) -> HttpResponse:
    frame = Frame("gone")
    if viewer and session_id:
        reply = commands.perform(viewer, session_id, request.body)
        frame = Picture(session_id).frame(viewer, timezone.now())
        frame.reply = reply
    return HttpResponse(encode(frame), content_type="application/json")
