from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest

from people.text import as_number

SIZE = 25


class Page(NamedTuple):
    """It never counts the rows, so a long list costs no more than a short one."""

    rows: list[Any]
    earlier: str | None
    later: str | None


def page_of(
    request: HttpRequest, rows: QuerySet[Any], name: str = "page", size: int = SIZE
) -> Page:
    number = as_number(request.GET.get(name, ""), digits=6) or 1
    found = list(rows[(number - 1) * size : number * size + 1])

    def link(to: int) -> str:
        query = request.GET.copy()
        query[name] = str(to)
        return f"?{query.urlencode()}"

    earlier = link(number - 1) if number > 1 else None
    return Page(found[:size], earlier, link(number + 1) if len(found) > size else None)
