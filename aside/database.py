from importlib.util import find_spec
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

IN_USE = int.from_bytes(b"running")


def postgresql(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL has to start with postgresql://.")
    if not find_spec("psycopg"):
        raise ImproperlyConfigured("For PostgreSQL, install Aside as `pip install '.[scaled]'`.")
    database: dict[str, Any] = environ.Env.db_url_config(url)
    return database | {"OPTIONS": {"connect_timeout": 5} | database.get("OPTIONS", {})}


def mark_in_use(connection: Any, **_: Any) -> None:
    """A restore looks for this lock. A pooler's idle connections don't hold it."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SELECT pg_advisory_lock_shared(%s)", [IN_USE])
