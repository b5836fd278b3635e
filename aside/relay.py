"""Passes word of each change to the other processes. A word that is lost costs only a second."""

import logging
import threading
import time
from collections.abc import Callable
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
_decoder = msgspec.json.Decoder(tuple[str, Change])


def publish(change: Change) -> None:
    message = msgspec.json.encode((_this_process, change))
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
                    sender, change = _decoder.decode(message["data"])
                    if sender != _this_process:
                        hear(change)
        time.sleep(1)
