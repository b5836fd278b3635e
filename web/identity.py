"""Which actor a browser is. One browser can be both a facilitator and a student."""

from uuid import UUID

from django.contrib.auth import get_user
from django.http import HttpRequest, HttpResponse

from people.models import Staff
from people.text import as_number
from sessions_app import joining, network, pairing
from sessions_app.actors import Paired, Player, SharedScreen
from sessions_app.models import Session
from web.live.frames import Layout, Viewer, Watcher

SEAT_COOKIE = "aside_seat"
PAIR_COOKIE = "aside_pair"
TABLE_MODE = "table_mode"


class StaffRequest(HttpRequest):
    """What a view gets once the gate has let it through."""

    user: Staff


def player(request: HttpRequest) -> Player | None:
    found = joining.identify(request.COOKIES.get(SEAT_COOKIE, ""))
    return found if found and _is_for(request, found) else None


def paired(request: HttpRequest) -> Paired | None:
    found = pairing.identify(request.COOKIES.get(PAIR_COOKIE, ""))
    return found if found and _is_for(request, found) else None


def pin(actor: Watcher) -> dict[str, str]:
    """For a screen's address. Tabs share cookies, and an old one must not speak for a new owner."""
    if isinstance(actor, Player):
        return {"for": str(actor.device_id)}
    return {"for": str(actor.session_id)} if isinstance(actor, Paired) else {}


def _is_for(request: HttpRequest, actor: Player | Paired) -> bool:
    return request.GET.get("for") in (None, pin(actor)["for"])


def hand_key(request: HttpRequest, response: HttpResponse, cookie: str, key: str) -> HttpResponse:
    age, secure = joining.JOINING_WINDOW, request.is_secure()
    response.set_cookie(cookie, key, max_age=age, httponly=True, samesite="Lax", secure=secure)
    return response


def table_mode(request: HttpRequest) -> UUID | None:
    session_id = request.session.get(TABLE_MODE)
    return UUID(session_id) if session_id else None


def facilitator(request: HttpRequest) -> Staff | SharedScreen | None:
    user = get_user(request)
    if not (isinstance(user, Staff) and network.is_private(request)):
        return None
    locked_to = table_mode(request)
    return SharedScreen(locked_to, user.pk) if locked_to else user


def facilitator_of(request: HttpRequest, session_id: UUID) -> Staff | SharedScreen | None:
    actor = facilitator(request)
    theirs = actor and Session.objects.visible_to(actor).filter(pk=session_id).exists()
    return actor if theirs else None


def viewer(request: HttpRequest, actor: Watcher) -> Viewer:
    """What the address asks to see. `layouts` decides whether this actor may."""
    if table := as_number(request.GET.get("table", "")):
        return Viewer(actor, "table", table)
    layouts: dict[str, Layout] = {"console": "console", "projector": "projector"}
    return Viewer(actor, layouts.get(request.GET.get("view", "")))
