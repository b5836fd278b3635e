"""For a load balancer: whether this process is alive, and whether it can serve."""

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse

from web.gate import open_to


@open_to("anyone")
def health(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@open_to("anyone")
def ready(request: HttpRequest) -> JsonResponse:
    """Play goes on without Redis, so that is reported but never takes a process out of service."""
    parts = {"database": _database_answers()}
    if settings.REDIS_URL:
        from aside import redis_link

        parts["redis"] = redis_link.attempt(lambda: bool(redis_link.client().ping()), bool)
    status = "ok" if all(parts.values()) else "degraded" if parts["database"] else "down"
    return JsonResponse({"status": status, **parts}, status=200 if parts["database"] else 503)


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return False
    return True
