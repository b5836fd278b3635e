"""Copies one teacher's year, in SQL, until the organisation has so many teachers."""

import sys
from typing import Any

import django
from django.apps import apps
from django.db import connection, models, transaction

import aside  # noqa: F401 (it names the settings)

django.setup()

from people.models import Organisation, Student
from sessions_app.models import Entry, LessonCopy, Session

APPS = ("people", "sessions_app", "debrief", "records")
SHARED = (Organisation, LessonCopy)
IDS_APART = 1_000_000


def renumbered(field: Any) -> str:
    """The column's value in copy number `n`."""
    column, target = f'"{field.column}"', field
    while target.is_relation:
        target = target.target_field
    if target.model in SHARED:
        return column
    if isinstance(target, models.UUIDField):
        # No real UUID has the version f.
        return f"printf('%04x', n) || substr({column}, 5, 8) || 'f' || substr({column}, 14)"
    if target.primary_key:
        return f"{column} + n * {IDS_APART}"
    if target.model is Student and field.name == "name":
        return f"{column} || char(97 + n / 26, 97 + n % 26)"
    if target.model is Student and field.name == "spelling":
        return f"replace({column}, ' sample ', ' sample' || char(97 + n / 26, 97 + n % 26) || ' ')"
    return f"n || {column}" if field.unique else column


@transaction.atomic
def multiply(teachers: int) -> None:
    copies = f"WITH copies(n) AS (SELECT 1 UNION SELECT n + 1 FROM copies WHERE n + 1 < {teachers})"
    for model in apps.get_models(include_auto_created=True):
        if model._meta.app_label in APPS and model not in SHARED:
            table, fields = model._meta.db_table, model._meta.concrete_fields
            columns = ", ".join(f'"{field.column}"' for field in fields)
            rows = f"SELECT {', '.join(map(renumbered, fields))} FROM copies CROSS JOIN {table}"
            connection.cursor().execute(f"{copies} INSERT INTO {table} ({columns}) {rows}")


with connection.constraint_checks_disabled():
    multiply(int(sys.argv[1]))
held, moves = Session.objects.filter(stage="ended"), Entry.objects.exclude(move="")
print(f"{held.count():,} sessions, {Student.objects.count():,} students, {moves.count():,} moves")
