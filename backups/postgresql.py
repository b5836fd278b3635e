"""Copies every record between PostgreSQL and a SQLite file, in either direction."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.contrib.sessions.models import Session as SignIn
from django.core.management import call_command
from django.core.management.color import no_style
from django.core.management.commands import migrate
from django.db import connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.models import Model

from debrief.models import Export

BATCH = 2_000
PASSING: tuple[type[Model], ...] = (SignIn, Export)  # no backup holds these


@cache
def empty_file() -> bytes:
    """Running every migration takes seconds, so a process does it for its first backup only."""
    with tempfile.TemporaryDirectory() as folder:
        with opened(path := Path(folder) / "empty") as file:
            migrate_file(file)
        return path.read_bytes()


def migrate_file(alias: str) -> None:
    """The file stands in as this thread's default, in case a migration names no database."""
    live, connections["default"] = connections["default"], connections[alias]
    try:
        call_command(migrate.Command(), database=alias, verbosity=0)
    finally:
        connections["default"] = live


@contextmanager
def opened(path: Path) -> Iterator[str]:
    """The alias of a SQLite file. Only this thread has it."""
    # It is a draft, which is synced once when it is whole.
    file = {"NAME": path, "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}
    configured = connections.configure_settings({"default": file})["default"]
    connections["file"] = DatabaseWrapper(configured, "file")
    try:
        yield "file"
    finally:
        connections["file"].close()
        del connections["file"]


def copy_records(source: str, target: str) -> None:
    """From one moment of the source, in place of whatever the target holds, or not at all."""
    into = connections[target]
    # Django fills those two apps' tables itself, and Aside uses neither.
    models = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in ("auth", "contenttypes")
    ]
    with transaction.atomic(source), transaction.atomic(target), into.cursor() as cursor:
        if into.vendor == "postgresql":
            tables = [model._meta.db_table for model in models]
            into.ops.execute_sql_flush(into.ops.sql_flush(no_style(), tables))
        else:
            connections[source].cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        for model in models:
            if model not in PASSING:
                _copy(model, source, target)
        for statement in into.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
        _skip_erased_numbers(target)


def _copy(model: type[Model], source: str, target: str) -> None:
    """Not with bulk_create, which would stamp each row with the time of the copy."""
    into, fields = connections[target], model._meta.concrete_fields
    columns = ", ".join(into.ops.quote_name(str(field.column)) for field in fields)
    blanks = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({blanks})"
    rows = model._base_manager.using(source).order_by("pk").values_list().iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        prepared = [
            [field.get_db_prep_save(value, into) for field, value in zip(fields, row, strict=True)]
            for row in batch
        ]
        into.cursor().executemany(insert, prepared)


def _skip_erased_numbers(target: str) -> None:
    """The log keeps an erased participant's number, which must never be given to another child."""
    highest = "(SELECT coalesce(max(participant_id), 0) FROM sessions_app_entry)"
    table, into = "'sessions_app_participant'", connections[target]
    if into.vendor == "postgresql":
        sequence = f"pg_get_serial_sequence({table}, 'id')"
        statements = [f"SELECT setval({sequence}, greatest(nextval({sequence}), {highest}))"]
    else:
        statements = [
            f"INSERT INTO sqlite_sequence SELECT {table}, 0 "
            f"WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = {table})",
            f"UPDATE sqlite_sequence SET seq = max(seq, {highest}) WHERE name = {table}",
        ]
    for statement in statements:
        into.cursor().execute(statement)
