"""Which actor a browser is. One browser can be both a facilitator and a student."""

from uuid import UUID

from django.contrib.auth import get_user
from django.http import HttpRequest

from people.models import Staff
from sessions_app import joining, network
from sessions_app.actors import Player, SharedScreen

SEAT_COOKIE = "aside_seat"
TABLE_MODE = "table_mode"


class StaffRequest(HttpRequest):
    """What a view gets once the gate has let it through."""

    user: Staff


def player(request: HttpRequest) -> Player | None:
    return joining.identify(request.COOKIES.get(SEAT_COOKIE, ""))


def table_mode(request: HttpRequest) -> UUID | None:
    session_id = request.session.get(TABLE_MODE)
    return UUID(session_id) if session_id else None


def facilitator(request: HttpRequest) -> Staff | SharedScreen | None:
    user = get_user(request)
    if not (isinstance(user, Staff) and network.is_private(request)):
        return None
    locked_to = table_mode(request)
    return SharedScreen(locked_to, user.pk) if locked_to else user
