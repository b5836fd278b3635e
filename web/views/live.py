"""The pages that hold a live screen, and the way in for a browser that has no WebSocket."""

from urllib.parse import urlencode
from uuid import UUID

import msgspec
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from people.models import Action
from sessions_app import auditing, fanout, presence
from sessions_app.access import get_session
from sessions_app.actors import Paired, Player, SharedScreen
from sessions_app.models import Stage
from web import identity, idle
from web.gate import open_to
from web.identity import StaffRequest
from web.live import commands
from web.live.frames import Frame, Watcher, encode
from web.live.layouts import compose
from web.live.picture import for_a_page


@open_to("locked")
def run(request: StaffRequest, session_id: UUID) -> HttpResponse:
    viewer = identity.facilitator(request)
    if (locked_to := identity.table_mode(request)) and locked_to != session_id:
        return redirect("run", locked_to)
    if viewer is None or (session := get_session(viewer, session_id)).stage == Stage.SCHEDULED:
        return redirect("session", session_id)
    auditing.record(viewer, Action.SESSION_RUN, session)
    return _screen(request, viewer, session_id, reverse("run-live", args=[session_id]))


@open_to("anyone")
def play(request: HttpRequest) -> HttpResponse:
    player = identity.player(request)
    if player is None:
        return redirect("join")
    return _screen(request, player, player.session_id, reverse("play-live"))


@open_to("anyone")
def run_paired(request: HttpRequest) -> HttpResponse:
    helper = identity.paired(request)
    if helper is None:
        return redirect("pair")
    return _screen(request, helper, helper.session_id, reverse("paired-live"))


@open_to("anyone")
@require_POST
def poll_as_paired(request: HttpRequest) -> HttpResponse:
    helper = identity.paired(request)
    return _poll(request, helper, helper.session_id if helper else None)


@open_to("anyone")
@require_POST
def poll_as_facilitator(request: HttpRequest, session_id: UUID) -> HttpResponse:
    return _poll(request, identity.facilitator_of(request, session_id), session_id)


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
    return idle.lock(redirect(reverse("run", args=[session_id], query=request.GET)))


def _screen(request: HttpRequest, actor: Watcher, session_id: UUID, socket: str) -> HttpResponse:
    viewer = identity.viewer(request, actor)
    with for_a_page(session_id, whole=not isinstance(actor, Player)) as picture:
        frame, session = compose(picture, viewer, timezone.now()), picture.session
        person = picture.devices.get(actor.device_id) if isinstance(actor, Player) else None
    if isinstance(actor, Player) and person is None:  # they were removed a moment ago
        return redirect("join")
    page = "projector" if frame.layout == "projector" else "facilitator"
    context = {
        "viewer": viewer,
        "socket": f"{socket}?{urlencode(request.GET.dict() | identity.pin(actor))}",
        "session": session,
        "person": person,
        "locked": isinstance(actor, SharedScreen),
        "paired": isinstance(actor, Paired),
        "regions": frame.regions,
        "first_frame": msgspec.to_builtins(msgspec.structs.replace(frame, regions={})),
    }
    return render(request, f"live/{'student' if person else page}.html", context)


def _poll(request: HttpRequest, actor: Watcher | None, session_id: UUID | None) -> HttpResponse:
    frame = Frame("gone")
    if actor and session_id:
        if isinstance(actor, Player):
            presence.heard(actor.device_id)
        reply = commands.perform(actor, session_id, request.body)
        with for_a_page(session_id) as picture:
            frame = compose(picture, identity.viewer(request, actor), timezone.now())
        frame.reply = reply
    return HttpResponse(encode(frame), content_type="application/json")
