"""Most schools never call the API, and loading it takes a fifth of Aside's memory."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def route_to_api(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info.startswith("/api/"):
            request.urlconf = "api.urls"
        return get_response(request)

    return middleware
