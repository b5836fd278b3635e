"""A token, spare codes or a link that has just been made, and can't be worked out again.

It is held with the sign-in and shown on a page of its own, so a reload neither loses nor remakes
it. It goes when its reader says that they have it, or when the sign-in ends.
"""

from typing import Any

from django.http import HttpRequest


def hold(request: HttpRequest, name: str, secret: Any) -> None:
    request.session[f"new {name}"] = secret


def held(request: HttpRequest, name: str) -> Any:
    return request.session.get(f"new {name}")


def forget(request: HttpRequest, name: str) -> None:
    request.session.pop(f"new {name}", None)
