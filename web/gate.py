"""Every page is for signed-in staff on a private connection, unless it is marked otherwise."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar
from urllib.parse import urlsplit

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.log import log_response

from people import outages
from people.models import Staff
from people.refusals import Refused
from sessions_app import network
from web import idle
from web.identity import table_mode

View = TypeVar("View", bound=Callable[..., Any])
# "locked" is for what must work in table mode, or after an idle spell: above all, the game.
Audience = Literal["anyone", "signed_out", "locked"]


def open_to(audience: Audience) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.audience = audience  # type: ignore[attr-defined]
        return view

    return mark


class Gate:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not network.is_our_host(request):
            raise DisallowedHost(f"Set ASIDE_PUBLIC_URL to serve {request.get_host()!r}.")
        with timezone.override(None):
            response = self.get_response(request)
        if getattr(request, "awake", False) and idle.COOKIE not in response.cookies:
            idle.keep_awake(request, response)
        add_never_cache_headers(response)  # so that Back shows the next person nothing
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        try:
            return self._turn_away(request, view)
        except outages.OUTAGES as error:
            return _outage(request, error)

    def _turn_away(self, request: HttpRequest, view: Any) -> HttpResponse | None:
        audience = getattr(view, "audience", None)
        if audience == "anyone" or request.path.startswith("/api/"):  # the API has its own
            return None
        if not network.is_private(request):
            if request.path == "/":
                return redirect("join")
            return render(request, "errors/not_private.html", status=403)
        if not isinstance(request.user, Staff):
            return None if audience == "signed_out" else redirect_to_login(_way_back(request))
        timezone.activate(request.user.organisation.zone)
        if audience == "locked":
            return None
        if session_id := table_mode(request):
            return redirect("run", session_id)
        if not idle.is_awake(request):
            return redirect_to_login(_way_back(request), "unlock")
        request.awake = True  # type: ignore[attr-defined]
        if request.user.owes_second_factor and audience != "signed_out":
            return redirect("second-factor")
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refused):
            return render(request, "errors/refused.html", {"message": error.message}, status=409)
        if isinstance(error, outages.OUTAGES):
            return _outage(request, error)
        return None


def _outage(request: HttpRequest, error: Exception) -> HttpResponse:
    response = render(request, "errors/outage.html", {"message": outages.SENTENCE}, status=503)
    log_response("The database is out", response=response, request=request, exception=error)
    return response


def _way_back(request: HttpRequest) -> str:
    """A button's address can't be visited, so that leads back to the page that it was on."""
    if request.method == "GET":
        return request.get_full_path()
    return urlsplit(request.headers.get("Referer", "/")).path
