from typing import Any

from django.conf import settings
from django.core.asgi import get_asgi_application

pages = get_asgi_application()

from web.live.socket import live_socket  # noqa: E402 (it needs the apps loaded)


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "websocket":
        await live_socket(scope, receive, send)
    elif status := _refusal(dict(scope["headers"])):
        await send({"type": "http.response.start", "status": status, "headers": _CLOSING})
        await send({"type": "http.response.body", "body": _SENTENCES[status]})
    else:
        await pages(scope, receive, send)


_CLOSING = [(b"content-type", b"application/json"), (b"connection", b"close")]
_SENTENCES = {
    411: b'{"detail": "Send a Content-Length.", "code": "no_length", "fields": {}}',
    413: b'{"detail": "That request is too large.", "code": "too_large", "fields": {}}',
}


def _refusal(headers: dict[bytes, bytes]) -> int | None:
    """Django takes in a whole body, of any size, before it looks at it."""
    if b"transfer-encoding" in headers:
        return 411
    return 413 if int(headers.get(b"content-length", 0)) > settings.LARGEST_REQUEST else None
