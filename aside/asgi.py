from typing import Any

import django

django.setup(set_prefix=False)

# These need the apps loaded.
from aside.pages import Pages  # noqa: E402
from web.live.socket import live_socket  # noqa: E402

pages = Pages()


async def application(scope: Any, receive: Any, send: Any) -> None:
    await (live_socket if scope["type"] == "websocket" else pages.handle)(scope, receive, send)
