"""Compiles a query once. For a small one, compiling costs ten times what running it does."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import connections
from django.db.models import Expression, Field, QuerySet

Rows = list[Any]


class _Slot(Expression):
    def __init__(self, position: int, field: Field[Any, Any]) -> None:
        super().__init__(output_field=field)
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


def prepared(
    *fields: type[Field[Any, Any]],
) -> Callable[[Callable[..., QuerySet[Any, Any]]], Callable[..., Rows]]:
    """For a function that builds a `values_list` query, and takes a value of each of `fields`."""

    def decorate(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., Rows]:
        @cache
        def compiled() -> tuple[Any, str, tuple[Any, ...], Any]:
            slots = [_Slot(position, field()) for position, field in enumerate(fields)]
            compiler: Any = build(*slots).query.get_compiler("default")
            sql, parameters = compiler.as_sql()
            columns = [column for column, _sql, _alias in compiler.select]
            return compiler, sql, parameters, compiler.get_converters(columns)

        def run(*values: object) -> Rows:
            compiler, sql, parameters, converters = compiled()
            database = connections["default"]
            filled = [
                each.output_field.get_db_prep_value(values[each.position], database)
                if isinstance(each, _Slot)
                else each
                for each in parameters
            ]
            with database.cursor() as cursor:
                rows: Rows = cursor.execute(sql, filled).fetchall()
            return list(compiler.apply_converters(rows, converters)) if converters else rows

        return run

    return decorate
