"""Redis makes several processes quick. While it is away, nothing waits for it."""

import threading
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import redis
from django.conf import settings
from kombu.exceptions import OperationalError
from redis.backoff import NoBackoff
from redis.retry import Retry

from people.services.problems import Problem, causes, is_about_a_certificate

Result = TypeVar("Result")
PATIENCE_SECONDS = 0.5
FIRST_REST_SECONDS, LONGEST_REST_SECONDS = 0.5, 4
# One retry, for a connection that was opened before Redis restarted.
OPTIONS = {
    "socket_timeout": PATIENCE_SECONDS,
    "socket_connect_timeout": PATIENCE_SECONDS,
    "retry": Retry(NoBackoff(), 1),
}
_away = threading.Lock()  # held from a failure until Redis works again
_problem = ""


@cache
def client() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, **OPTIONS)


def attempt(call: Callable[[], Result], otherwise: Callable[[], Result]) -> Result:
    """After a failure, only a thread of its own asks Redis, until it answers."""
    if not _away.locked():
        try:
            return call()
        except (redis.RedisError, OperationalError) as error:
            _note(error)
            if _away.acquire(blocking=False):
                threading.Thread(target=_wait_for_it, name="redis", daemon=True).start()
    return otherwise()


def problem() -> str:
    """Its name in `people.services.problems.REDIS`, or nothing if Redis works."""
    return attempt(_check, lambda: _problem or "unreachable")


def _check() -> str:
    client().set("aside:check", 1, ex=1)  # a full or read-only Redis still answers a ping
    return ""


def _wait_for_it() -> None:
    global _problem
    rest = FIRST_REST_SECONDS
    try:
        while _problem:
            time.sleep(rest)
            try:
                _problem = _check()
            except redis.RedisError as error:
                _note(error)
                rest = min(rest * 2, LONGEST_REST_SECONDS)
    finally:
        _away.release()


def _note(error: Exception) -> None:
    global _problem
    names = {
        redis.AuthenticationError: "login",
        redis.TimeoutError: "silent",
        redis.ResponseError: "refused",
    }
    found = (
        name for kind, name in names.items() for each in causes(error) if isinstance(each, kind)
    )
    name = "certificate" if is_about_a_certificate(error) else next(found, "unreachable")
    if name != _problem:
        _problem = name
        Problem(name).log("redis")
