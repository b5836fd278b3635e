"""Redis makes several processes quick. While it is away, nothing waits for it."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)
Result = TypeVar("Result")
PATIENCE_SECONDS, REST_SECONDS = 0.5, 2
# One retry, for a connection that was opened before Redis restarted.
OPTIONS = {
    "socket_timeout": PATIENCE_SECONDS,
    "socket_connect_timeout": PATIENCE_SECONDS,
    "retry": Retry(NoBackoff(), 1),
}
_resting_until = 0.0


@cache
def client() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, **OPTIONS)


def attempt(call: Callable[[], Result], otherwise: Callable[[], Result]) -> Result:
    global _resting_until
    if time.monotonic() > _resting_until:
        try:
            return call()
        except redis.RedisError:
            logger.warning("Redis is not answering")
            _resting_until = time.monotonic() + REST_SECONDS
    return otherwise()
