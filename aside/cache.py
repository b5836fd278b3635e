"""Rate limits and presence, shared through Redis. Without it, each process keeps its own."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache

from aside import redis_link

# Django asks first and then adds, and a key that expires in between would never expire again.
_INCREMENT = "return redis.call('exists', KEYS[1]) == 1 and redis.call('incrby', KEYS[1], ARGV[1])"


def _or_locally(name: str) -> Callable[..., Any]:
    def method(self: "SharedCache", *arguments: Any, **options: Any) -> Any:
        shared, local = getattr(RedisCache, name), getattr(self.local, name)
        return redis_link.attempt(
            partial(shared, self, *arguments, **options), partial(local, *arguments, **options)
        )

    return method


class SharedCache(RedisCache):
    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params | {"OPTIONS": redis_link.OPTIONS})
        self.local = LocMemCache("without redis", params)

    add, get, set = _or_locally("add"), _or_locally("get"), _or_locally("set")
    delete, get_many = _or_locally("delete"), _or_locally("get_many")

    def incr(self, key: str, delta: int = 1, version: int | None = None) -> int:
        shared = partial(
            redis_link.client().eval, _INCREMENT, 1, self.make_key(key, version), delta
        )
        count = redis_link.attempt(shared, partial(self.local.incr, key, delta, version))
        if count is None:
            raise ValueError(f"Key {key!r} not found")
        return int(count)
