from functools import cache
from typing import Any

from django.template import engines


@cache
def macros(template: str) -> Any:
    """A template's macros as plain functions, which skips the cost of setting up a render."""
    return engines["jinja2"].env.get_template(template).module  # type: ignore[attr-defined]
