"""Notices that the computer has slept, or that its clock has been set, by looking often."""

from datetime import datetime, timedelta
from typing import Any

from celery.beat import Scheduler
from django.utils import timezone

from sessions_app.models.session import CLOCK_SLACK

LONGEST_STALL = timedelta(minutes=1)


class ClockWatch:
    def __init__(self) -> None:
        self.seen = timezone.now()

    def jump(self) -> tuple[datetime, datetime] | None:
        """The times on either side of it, if there has been one since the last look."""
        before, self.seen = self.seen, timezone.now()
        steady = -CLOCK_SLACK <= self.seen - before <= LONGEST_STALL
        return None if steady else (before, self.seen)


class SteadyScheduler(Scheduler):
    """Celery's own would run nothing until a clock that went back had caught up."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.watch = ClockWatch()

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        if jump := self.watch.jump():
            for entry in self.schedule.values():
                entry.last_run_at = min(entry.last_run_at or jump[1], jump[1])
            self.populate_heap()
        return super().tick(*args, **kwargs)
