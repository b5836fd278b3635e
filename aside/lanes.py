"""Celery's pool. Each kind of task has its own thread, so one that hangs holds up no other."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from celery.concurrency.base import apply_target
from celery.concurrency.thread import ApplyResult, TaskPool  # type: ignore[attr-defined]
from django.conf import settings


class Lanes(TaskPool):
    """A task on the timetable runs one at a time. Any other, such as an export, `limit` at once."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.lanes: dict[str, ThreadPoolExecutor] = {}
        self.latest: dict[str, Future[Any]] = {}

    def on_apply(
        self,
        target: Any,
        args: Any = None,
        kwargs: Any = None,
        callback: Any = None,
        accept_callback: Any = None,
        **_: Any,
    ) -> ApplyResult:
        name = args[0]
        is_sweep, ahead = name in settings.CELERY_BEAT_SCHEDULE, self.latest.get(name)
        if is_sweep and ahead and not (ahead.running() or ahead.done()):
            # The one that has yet to start will find the same rows, so report this one as done.
            apply_target(lambda: (False, None, 0), (), {}, callback, accept_callback)
            return ApplyResult(ahead)
        if name not in self.lanes:
            self.lanes[name] = ThreadPoolExecutor(1 if is_sweep else self.limit, name)
        self.latest[name] = self.lanes[name].submit(
            apply_target, target, args, kwargs, callback, accept_callback
        )
        return ApplyResult(self.latest[name])

    def drop_waiting(self) -> None:
        for latest in list(self.latest.values()):
            latest.cancel()

    def on_stop(self) -> None:
        for lane in self.lanes.values():
            lane.shutdown(wait=False, cancel_futures=True)
        for lane in self.lanes.values():
            lane.shutdown()
        super().on_stop()
