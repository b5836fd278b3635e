"""Celery's worker and beat: on threads of the web process, or in scaled mode each by itself."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery
from celery.beat import EmbeddedService
from celery.worker import WorkController
from django.conf import settings
from django.core.management import CommandError, call_command

from aside import celery_app
from aside.lanes import Lanes

LAST_SECONDS = 10


@contextmanager
def embedded_celery(app: "Celery[Any]") -> Iterator[None]:
    worker = WorkController(app=app, concurrency=2, use_eventloop=False)
    beat: Any = EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler)
    threading.Thread(target=worker.start, name="Celery", daemon=True).start()
    beat.start()
    try:
        yield
    finally:
        # Python waits for running tasks as it exits. Queued ones are rows, swept up next time.
        beat.service.stop()
        if isinstance(pool := getattr(worker, "pool", None), Lanes):
            pool.drop_waiting()


def stop_soon() -> None:
    """Python would wait for ever for a thread that hangs. What is cut off is swept up later."""

    def leave() -> None:
        print(
            "Aside has stopped, without waiting for work that was stuck or slow.", file=sys.stderr
        )
        sys.stderr.flush()
        os._exit(0)

    timer = threading.Timer(LAST_SECONDS, leave)
    timer.daemon = True
    timer.start()


def work() -> None:
    _run("worker", "--concurrency=4", "--without-gossip", "--without-mingle")


def beat() -> None:
    _run("beat")


def _run(*words: str) -> None:
    if not settings.SCALED:
        raise CommandError("Without DATABASE_URL and REDIS_URL, `aside serve` does this itself.")
    call_command("migrate", verbosity=0)
    celery_app.start(["--quiet", *words])
