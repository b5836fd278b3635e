from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware


class GzipStatic(GZipMiddleware):
    """Not pages, since a compressed page's size gives away something of what is on it."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        path, whole = request.path, response.status_code == 200
        if whole and path.startswith(settings.STATIC_URL) and path.endswith((".css", ".js")):
            return super().process_response(request, response)
        return response
