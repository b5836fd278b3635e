"""Passes word of each change to the other processes. A word that is lost costs only a second."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from uuid import uuid4

import msgspec
import redis

from aside import redis_link
from sessions_app.fanout import Change

logger = logging.getLogger(__name__)
CHANNEL = "aside:changes"
_this_process = uuid4().hex
_decoder = msgspec.json.Decoder(tuple[str, list[Change]])
_untold: deque[Change] = deque()
_publisher = ThreadPoolExecutor(max_workers=1, thread_name_prefix="relay")


def publish(change: Change) -> None:
    """From a thread of its own, so that no move waits and several share a message."""
    _untold.append(change)
    _publisher.submit(_publish_untold)


def _publish_untold() -> None:
    if changes := [_untold.popleft() for _ in range(len(_untold))]:
        message = msgspec.json.encode((_this_process, changes))
        redis_link.attempt(partial(redis_link.client().publish, CHANNEL, message), int)


def subscribe(hear: Callable[[Change], None]) -> None:
    threading.Thread(target=_listen, args=[hear], name="relay", daemon=True).start()


def _listen(hear: Callable[[Change], None]) -> None:
    while True:
        with suppress(redis.RedisError), redis_link.client().pubsub() as subscription:
            subscription.subscribe(CHANNEL)
            while True:
                message = subscription.get_message(timeout=10)
                if message is None:
                    subscription.ping()  # a connection can die without a word
                elif message["type"] == "message":
                    sender, changes = _decoder.decode(message["data"])
                    for change in changes if sender != _this_process else ():
                        hear(change)
        time.sleep(1)
