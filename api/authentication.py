"""Staff send a token and students a seat key. Cookies count for nothing, so no CSRF."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from knox.auth import TokenAuthentication
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from people import accounts
from people.models import Staff
from sessions_app import joining, network
from sessions_app.actors import Player


def staff(request: Request) -> Staff:
    assert isinstance(request.user, Staff)
    return request.user


def actor(request: Request) -> Staff | Player:
    return request.auth if isinstance(request.auth, Player) else staff(request)


def _check_private(request: Request) -> None:
    if not network.is_private(request):
        raise PermissionDenied(_("Staff must use HTTPS, or the computer that runs Aside."))


class StaffToken(TokenAuthentication):  # type: ignore[misc]
    def authenticate(self, request: Request) -> Any:
        if found := super().authenticate(request):
            _check_private(request)
            if found[0].owes_second_factor:
                raise PermissionDenied(accounts.SECOND_FACTOR_OWED)
        return found


class SeatKey(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Player] | None:
        scheme, _space, key = request.headers.get("Authorization", "").partition(" ")
        if scheme != "Seat":
            return None
        if player := joining.identify(key):
            return None, player
        raise AuthenticationFailed(_("That seat key is no longer in a session."))


class IsStaff(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return isinstance(request.user, Staff)


class IsPlayer(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return isinstance(request.auth, Player)


class IsPrivate(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        _check_private(request)
        return True


class _HeaderScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class: Any = ""
    description = ""

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {
            "type": "apiKey",
            "in": "header",
            "name": "Authorization",
            "description": self.description,
        }


class StaffTokenScheme(_HeaderScheme):  # type: ignore[no-untyped-call]
    target_class = StaffToken
    name = "staffToken"
    priority = 1
    description = "`Token <token>`, from Settings or `POST /tokens/`."


class SeatKeyScheme(_HeaderScheme):  # type: ignore[no-untyped-call]
    target_class = SeatKey
    name = "seatKey"
    description = "`Seat <key>`, from `POST /join/{code}/`."
