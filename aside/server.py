"""`aside serve`: the web server and the live sockets and, unless it is scaled, Celery."""

import errno
import gc
import os
import signal
import socket
import sys
import threading
import webbrowser
from concurrent.futures import Future
from contextlib import nullcontext
from functools import cached_property, partial

import uvicorn
from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import connection
from django.urls import reverse

from aside import celery_app
from aside.clock_watch import ClockWatch
from aside.operating import open_database, sole_use
from aside.worker import embedded_celery, stop_soon
from people import audit
from people.accounts import setup_key
from sessions_app import network, timekeeping
from sessions_app.actors import SYSTEM
from sessions_app.screening import Screen
from web.live import rooms, watching

TICKS_A_SECOND = 10


def _listen(on_network: bool) -> socket.socket:
    six = ":" in settings.HOST
    host = ("::" if six else "0.0.0.0") if on_network else settings.HOST
    return socket.create_server(
        (host, settings.PORT),
        family=socket.AF_INET6 if six else socket.AF_INET,
        dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6(),
    )


def _why_not_listening(error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"Aside can’t use port {settings.PORT}: {os.strerror(error.errno)}. "
            "If Aside is already running, use that copy; otherwise choose another with --port."
        )
    if error.errno == errno.EACCES:
        return f"Aside isn’t allowed to use port {settings.PORT}. Choose another with --port."
    return (
        f"Aside can’t listen on {settings.HOST}. "
        "Set ASIDE_HOST to one of this computer’s own addresses, or leave it unset."
    )


class Server(uvicorn.Server):
    """Listens on the network only while a facilitator allows it. Open connections carry on."""

    on_network = False
    watch: Future[None] | None = None

    @cached_property
    def clock(self) -> ClockWatch:
        return ClockWatch()

    async def on_tick(self, counter: int) -> bool:
        # One of several processes may only have stalled, while the others carried on.
        if not settings.SCALED and (jump := self.clock.jump()):
            rooms.in_background(partial(timekeeping.clock_jumped, *jump))
        if counter % TICKS_A_SECOND == 0 and (self.watch is None or self.watch.done()):
            self.watch = rooms.in_background(watching.catch_up)
        if counter % TICKS_A_SECOND == 0 and audit.held:
            rooms.in_background(audit.write_held)
        if counter == TICKS_A_SECOND:
            rooms.in_background(Screen)  # loads its data before a child's first line needs it
        if network.is_open() != self.on_network:
            self.on_network = not self.on_network
            for server in self.servers:
                server.close()
            try:
                listener = _listen(self.on_network)
            except OSError as error:
                print(f"Aside can’t listen on the network: {error}", file=sys.stderr)
                listener, self.on_network = _listen(False), False
                await sync_to_async(network.set_open)(SYSTEM, False)
            await self.startup([listener])
        return await super().on_tick(counter)


def serve(*, lan: bool, browser: bool) -> None:
    with nullcontext() if settings.SCALED else sole_use():
        _serve(lan, browser and not settings.SCALED)


def _serve(lan: bool, browser: bool) -> None:
    try:
        listener = _listen(on_network=False)
    except OSError as error:
        sys.exit(_why_not_listening(error))
    open_database()
    if lan:
        network.set_open(SYSTEM, True)
    link = _greet()
    config = uvicorn.Config(
        "aside.asgi:application",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        ws_per_message_deflate=False,  # it costs more time and memory than small frames repay
        timeout_graceful_shutdown=5,
    )
    if browser:
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    # uvicorn raises the signal again once it has stopped, which would cut off Celery's turn.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: None)
    config.load()
    sys.setswitchinterval(0.001)  # or each step of a move can wait 5 ms behind an export
    gc.freeze()  # what is loaded by now stays, so collections need not pause to walk it
    gc.set_threshold(10_000)  # at the usual 700, a thousand tables pause for a second in every ten
    if settings.SCALED:
        from aside import relay

        relay.subscribe(rooms.hear_from_elsewhere)
    if settings.REDIS_URL:
        from aside import stand_in

        stand_in.start()
    connection.close()
    # The live thread's connection, which stays open, is how a restore knows that Aside is running.
    rooms.in_background(lambda: connection.ensure_connection())
    with nullcontext() if settings.SCALED else embedded_celery(celery_app):
        Server(config).run([listener])
    stop_soon()


def _greet() -> str:
    home = settings.HOME_URL
    key = setup_key()
    link = home + reverse("setup", settings.PAGE_URLCONF, [key]) if key else home
    invitation = "Open this one-time link to create your account:" if key else "Open:"
    print(f"Aside is running. {invitation}\n\n    {link}\n")
    print(f"Its data is in {settings.DATA_FOLDER}. Press Ctrl+C to stop.", flush=True)
    return link
