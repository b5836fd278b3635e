from collections.abc import Callable
from typing import TypeVar

from django.forms import Form
from django.http import HttpRequest, QueryDict

from people.refusals import Refused

Result = TypeVar("Result")


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def submit(form: Form, operation: Callable[..., Result], *args: object) -> Result | None:
    """Run an operation on a valid form. A refusal goes on the form, keeping what was typed."""
    if not form.is_valid():
        return None
    try:
        return operation(*args, **form.cleaned_data)
    except Refused as refused:
        form.add_error(refused.field if refused.field in form.fields else None, refused.message)
        form.matches = refused.matches  # type: ignore[attr-defined]
        return None
