from collections.abc import Hashable
from functools import cache, lru_cache
from typing import Any

from django.template import engines
from markupsafe import Markup

from sessions_app.content.lesson import Lesson


@cache
def macros(template: str) -> Any:
    """A template's macros as plain functions, which skips the cost of setting up a render."""
    return engines["jinja2"].env.get_template(template).module  # type: ignore[attr-defined]


class Pen:
    """Draws one table's pieces. A move changes few of them, so the rest are not drawn again."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._recent: dict[Hashable, Markup] = {}
        self._older: dict[Hashable, Markup] = {}

    def __call__(self, macro: Any, *arguments: Hashable) -> Markup:
        key = (macro, arguments)
        html = self._recent.get(key)
        if html is None:
            html = self._older.get(key)
            if html is None:
                html = drawn(macro, self.lesson, *arguments)
            self._recent[key] = html
        return html

    def turn_page(self) -> None:
        """Forgets whatever has not been drawn since the last turn."""
        self._older, self._recent = self._recent, {}


@lru_cache(maxsize=1_000)
def drawn(macro: Any, lesson: Lesson, *arguments: Hashable) -> Markup:
    """Screens and tables that show one lesson have many pieces in common."""
    html: Markup = macro(lesson, *arguments)
    return html
