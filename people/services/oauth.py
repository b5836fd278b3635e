"""Authlib's session, with an end to each call however slowly the answer comes."""

import socket
from typing import Any

import requests
from authlib.integrations.requests_client import OAuth2Session
from requests.adapters import HTTPAdapter

from people.services.deadlines import Deadline


class Session(OAuth2Session):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for scheme in ("http://", "https://"):
            self.mount(scheme, _Impatient())


class _Impatient(HTTPAdapter):
    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> Any:
        # The timeout to connect, and the same again for the whole answer.
        self.deadline = Deadline(2 * kwargs["timeout"])
        try:
            with self.deadline:
                response = super().send(request, *args, **kwargs)
                _ = response.content
        except TimeoutError as error:
            raise requests.Timeout from error
        finally:
            self.close()  # a connection that was kept would go unwatched next time
        return response

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        deadline = self.deadline

        class Watched(pool.ConnectionCls):  # type: ignore[misc]
            def _new_conn(self) -> socket.socket:
                line: socket.socket = super()._new_conn()
                deadline.watch(line)
                return line

        pool.ConnectionCls = Watched
        return pool
