"""Runs Django's pages on a few long-lived threads, which keep their database connections.

Django's own ASGI handler starts a thread and opens the database for every request.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.http import HttpResponseBase, JsonResponse

logger = logging.getLogger(__name__)

# These are all quick, and have threads of their own so that they never queue behind a slow page.
STUDENTS = ("/join/", "/play/")
# These wait for Google or Microsoft, so no other page may queue behind them.
PROVIDERS = "/sign-in/with/"


class Pages(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.threads = ThreadPoolExecutor(settings.PAGE_THREADS, thread_name_prefix="pages")
        self.student_threads = ThreadPoolExecutor(settings.STUDENT_THREADS, "students")
        self.provider_threads = ThreadPoolExecutor(settings.PROVIDER_THREADS, "providers")

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        if refusal := _refusal(scope):
            return await self.send_response(refusal, send)
        try:
            body = await self.read_body(receive)  # here, so that a slow sender holds no thread
        except RequestAborted:
            return None
        threads = self.student_threads if scope["path"].startswith(STUDENTS) else self.threads
        if scope["path"].startswith(PROVIDERS):
            threads = self.provider_threads
        with body:
            response = await _on(threads, self._respond, scope, body)
        if not response.streaming:
            return await self.send_response(response, send)
        response.block_size = self.chunk_size
        response.streaming_content = self._chunks(response.streaming_content)
        try:
            return await self.send_response(response, send)
        finally:
            await _on(self.threads, response.close)

    def _respond(self, scope: Any, body: Any) -> HttpResponseBase:
        started = time.perf_counter()
        request_started.send(sender=type(self), scope=scope)
        request, response = self.create_request(scope, body)
        if request is not None:
            response = self.get_response(request)
            facts = {"status_code": response.status_code, "seconds": time.perf_counter() - started}
            if request.path != "/health":  # a proxy asks every second
                logger.info("request", extra={"request": request, **facts})
        assert response is not None
        if not response.streaming:
            response.close()
        return response

    async def _chunks(self, content: Iterator[bytes]) -> AsyncIterator[bytes]:
        while (chunk := await _on(self.threads, next, content, None)) is not None:
            yield chunk


async def _on(threads: Executor, function: Callable[..., Any], *arguments: Any) -> Any:
    return await asyncio.get_running_loop().run_in_executor(threads, function, *arguments)


def _refusal(scope: Any) -> JsonResponse | None:
    """Django takes in a whole body, of any size, before it looks at it."""
    headers = dict(scope["headers"])
    if b"transfer-encoding" in headers:
        status, code, detail = 411, "no_length", "Send a Content-Length."
    elif int(headers.get(b"content-length", 0)) > settings.LARGEST_REQUEST:
        status, code, detail = 413, "too_large", "That request is too large."
    elif "\0" in scope["path"] or b"%00" in scope["query_string"]:  # PostgreSQL can't look for one
        status, code, detail = 400, "invalid", "That address has a null character in it."
    else:
        return None
    body = {"detail": detail, "code": code, "fields": {}}
    return JsonResponse(body, status=status, headers={"Connection": "close"})
