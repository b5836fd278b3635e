"""For a load balancer: whether this process is alive, and whether it can serve."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse

from aside.data_folder import check_writable
from web.gate import open_to


@open_to("anyone")
def health(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@open_to("anyone")
def ready(request: HttpRequest) -> JsonResponse:
    """Play goes on without Redis, so that is reported but never takes a process out of service."""
    parts = {"database": _database_answers()}
    parts["writable"] = serving = parts["database"] and _can_save()
    if settings.REDIS_URL:
        from aside import redis_link

        parts["redis"] = redis_link.attempt(lambda: bool(redis_link.client().ping()), bool)
    status = "ok" if all(parts.values()) else "degraded" if serving else "down"
    return JsonResponse({"status": status, **parts}, status=200 if serving else 503)


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return False
    return True


def _can_save() -> bool:
    """It takes no lock, so that it never waits for a writer or holds one up."""
    try:
        if connection.vendor == "sqlite":
            check_writable(settings.DATA_FOLDER)
            return True
        with connection.cursor() as cursor:
            cursor.execute("SHOW transaction_read_only")
            return bool(cursor.fetchone()[0] == "off")
    except (DatabaseError, ImproperlyConfigured):
        return False
