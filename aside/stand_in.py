"""While Redis is away no worker hears of anything, so a web process does the urgent work itself."""

import logging
import threading
import time
from importlib import import_module

from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

from aside import redis_link

logger = logging.getLogger(__name__)

# Each claims its rows, so any number of processes may run it at once.
URGENT = (
    "records.safeguarding.escalation.escalate_and_tell",
    "people.passwords.mail_forgotten",
    "people.services.outbox.send_due",
)
EVERY_SECONDS = 5


def start() -> None:
    for task in URGENT:
        threading.Thread(target=_stand_by, args=[task], name=task, daemon=True).start()


def _stand_by(task: str) -> None:
    while True:
        time.sleep(EVERY_SECONDS)
        try:
            if redis_link.problem():
                for module in settings.CELERY_IMPORTS:  # for the writers of mail
                    import_module(module)
                import_string(task).run()
        except Exception:
            logger.exception("Urgent work failed while Redis was away")
        finally:
            connection.close()
