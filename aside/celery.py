import os
from functools import partial
from typing import Any

from celery import Celery, Task, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aside.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load every URL, the API's too


class SweptTask(Task):  # type: ignore[type-arg]
    def delay(self, *args: Any, **kwargs: Any) -> Any:
        """A page doesn't wait for a Redis that is away, since a sweep finds the work anyway."""
        send = partial(super().delay, *args, **kwargs)
        if not settings.REDIS_URL:
            return send()
        from aside import redis_link

        return redis_link.attempt(send, lambda: None)


app = Celery("aside", task_cls=SweptTask)
app.config_from_object("django.conf:settings", namespace="CELERY")
# Otherwise each new thread falls back on an app with no settings.
app.set_default()
# Having a receiver at all is what stops Celery from replacing Aside's logging with its own.
signals.setup_logging.connect(lambda **_: None, weak=False)
