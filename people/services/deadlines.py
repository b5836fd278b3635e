"""A socket's timeout starts again at each byte, so an answer that drips would never end."""

import socket
import threading
from contextlib import suppress
from typing import Self


class Deadline:
    """When time is up it cuts the sockets that it watches, and its block raises TimeoutError."""

    def __init__(self, seconds: float) -> None:
        self.lines: list[socket.socket] = []
        self.lock, self.has_passed = threading.RLock(), False
        self.timer = threading.Timer(seconds, self._cut)
        self.timer.daemon = True

    def watch(self, line: socket.socket) -> None:
        """Through a copy, which stays beneath any TLS."""
        with self.lock:
            self.lines.append(socket.fromfd(line.fileno(), line.family, line.type))
            if self.has_passed:
                self._cut()

    def _cut(self) -> None:
        with self.lock:
            self.has_passed = True
            for line in self.lines:
                with suppress(OSError):
                    line.shutdown(socket.SHUT_RDWR)

    def __enter__(self) -> Self:
        self.timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.timer.cancel()
        with self.lock:
            while self.lines:
                self.lines.pop().close()
            if self.has_passed:
                raise TimeoutError
