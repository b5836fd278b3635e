"""A real Celery worker and beat, on threads of the web process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery
from celery.beat import EmbeddedService
from celery.worker import WorkController, state


@contextmanager
def embedded_celery(app: Celery) -> Iterator[None]:
    worker = WorkController(app=app, pool_cls="threads", concurrency=2, use_eventloop=False)
    working = threading.Thread(target=worker.start, name="Celery", daemon=True)
    beat: Any = EmbeddedService(app, thread=True)
    working.start()
    beat.start()
    try:
        yield
    finally:
        beat.service.stop()  # without waiting: it holds nothing, and may be asleep
        # The worker's loop watches for an exit code here.
        state.should_stop = 0  # type: ignore[assignment]
        working.join(timeout=10)
        state.should_stop = None
