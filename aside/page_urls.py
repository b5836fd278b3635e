"""Everything but the API, which most schools never call and which adds a third to the memory."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from aside import health

View = Callable[[HttpRequest], HttpResponse]

urlpatterns = [
    path("", include("web.urls")),
    path("health", health.health),
    path("ready", health.ready),
]


def leave_api_unloaded(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith("/api"):
            request.urlconf = settings.PAGE_URLCONF
        return get_response(request)

    return middleware
