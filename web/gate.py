"""Every page is for signed-in staff on a private connection, unless it is marked otherwise."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from people.models import Staff
from people.refusals import Refused
from sessions_app import network
from web.identity import table_mode

View = TypeVar("View", bound=Callable[..., Any])
Audience = Literal["anyone", "signed_out", "table_mode"]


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
        add_never_cache_headers(response)  # so that Back shows the next person nothing
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        audience = getattr(view, "audience", None)
        if audience == "anyone" or request.path.startswith("/api/"):  # the API has its own
            return None
        if not network.is_private(request):
            if request.path == "/":
                return redirect("join")
            return render(request, "errors/not_private.html", status=403)
        if not isinstance(request.user, Staff):
            return None if audience == "signed_out" else redirect_to_login(request.get_full_path())
        if audience != "table_mode" and (session_id := table_mode(request)):
            return redirect("run", session_id)
        timezone.activate(request.user.organisation.zone)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refused):
            return render(request, "errors/refused.html", {"message": error.message}, status=409)
        return None
