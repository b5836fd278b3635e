from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest

SIZE = 25


class Page(NamedTuple):
    """It never counts the rows, so a long list costs no more than a short one."""

    rows: list[Any]
    earlier: str | None
    later: str | None


def page_of(
    request: HttpRequest, rows: QuerySet[Any], name: str = "page", size: int = SIZE
) -> Page:
    asked = request.GET.get(name, "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 7 else 1
    found = list(rows[(number - 1) * size : number * size + 1])

    def link(to: int) -> str:
        query = request.GET.copy()
        query[name] = str(to)
        return f"?{query.urlencode()}"

    earlier = link(number - 1) if number > 1 else None
    return Page(found[:size], earlier, link(number + 1) if len(found) > size else None)
