"""One WebSocket per screen, at the address that the screen would otherwise poll."""

import asyncio
import io
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.db import connection
from django.urls import Resolver404, resolve

from people.models import Staff
from people.outages import OUTAGES
from sessions_app import network
from sessions_app.actors import Player
from web import identity
from web.live import rooms
from web.live.frames import Watcher
from web.live.screens import Screen

Message = dict[str, Any]
Send = Callable[[Message], Awaitable[None]]


async def live_socket(
    scope: Message, receive: Callable[[], Awaitable[Message]], send: Send
) -> None:
    loop = asyncio.get_running_loop()
    await receive()
    screen = await loop.run_in_executor(rooms.live_thread, _admit, scope)
    if screen is None:
        await send({"type": "websocket.close"})
        return
    await send({"type": "websocket.accept"})
    writer = asyncio.create_task(_write(screen, send))
    try:
        job = rooms.in_background(rooms.enter, screen, loop)
        while (message := await receive())["type"] == "websocket.receive":
            # One command at a time, but waiting only if need be saves waking the loop for each.
            if not job.done():
                await asyncio.wrap_future(job)
            raw = message.get("text") or message.get("bytes") or ""
            job = rooms.receive(screen, raw)
    finally:
        writer.cancel()
        rooms.in_background(rooms.leave, screen)


async def _write(screen: Screen, send: Send) -> None:
    with suppress(OSError, RuntimeError):  # the socket has closed, at either end
        while True:
            await send(await screen.next_message())


def _admit(scope: Message) -> Screen | None:
    scheme = scope["scheme"].replace("ws", "http")
    request = ASGIRequest({**scope, "method": "GET", "scheme": scheme}, io.BytesIO())
    try:
        route = resolve(request.path, settings.PAGE_URLCONF)
        # Cookies go with any site's socket, so only the Origin shows that this page is ours.
        ours = urlsplit(request.headers.get("Origin", "")).netloc == request.get_host()
    except (Resolver404, DisallowedHost, ValueError):
        return None
    if not (ours and network.is_our_host(request)):
        return None

    session_id = route.kwargs.get("session_id")

    def facilitator() -> Watcher | None:
        request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
        return identity.facilitator_of(request, session_id) if session_id else None

    ways_in: dict[str | None, Callable[[], Watcher | None]] = {
        "play-live": partial(identity.player, request),
        "paired-live": partial(identity.paired, request),
        "run-live": facilitator,
    }
    identify = ways_in.get(route.url_name)
    try:
        actor = identify() if identify else None
    except OUTAGES:
        connection.close()
        return None
    if identify is None or actor is None:
        return None
    watched = route.kwargs["session_id"] if isinstance(actor, Staff) else actor.session_id
    viewer = identity.viewer(request, actor)
    return Screen(viewer, watched, None if isinstance(actor, Player) else identify)
