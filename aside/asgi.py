from typing import Any

from django.core.asgi import get_asgi_application

pages = get_asgi_application()

from web.live.socket import live_socket  # noqa: E402 (it needs the apps loaded)


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "websocket":
        await live_socket(scope, receive, send)
    else:
        await pages(scope, receive, send)
