"""A real Celery worker and beat, on threads of the web process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery
from celery.beat import EmbeddedService
from celery.worker import WorkController


@contextmanager
def embedded_celery(app: Celery) -> Iterator[None]:
    worker = WorkController(app=app, pool_cls="threads", concurrency=2, use_eventloop=False)
    beat: Any = EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler)
    threading.Thread(target=worker.start, name="Celery", daemon=True).start()
    beat.start()
    try:
        yield
    finally:
        # Python waits for running tasks as it exits. Queued ones are rows, swept up next time.
        beat.service.stop()
