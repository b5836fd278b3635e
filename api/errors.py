"""Every error has one shape: a sentence, a code, and the fields at fault."""

from typing import Any

import msgspec
from django.core.exceptions import RequestDataTooBig
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from people import outages
from people.refusals import Invalid, Refused, TooFast


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        status = {Invalid: 400, TooFast: 429}.get(type(error), 409)
        fields = {error.field: [error.message]} if error.field else {}
        more = {"care": msgspec.to_builtins(error.care)} if error.care else {}
        more |= {"matches": msgspec.to_builtins(error.matches)} if error.matches else {}
        return Response(
            {"detail": error.message, "code": error.code, "fields": fields, **more}, status
        )
    if isinstance(error, outages.OUTAGES):
        body = {"detail": outages.SENTENCE, "code": "retry", "fields": {}}
        return Response(body, 503, headers={"Retry-After": "2"})
    if isinstance(error, RequestDataTooBig):
        detail = _("That request is too large.")
        return Response({"detail": detail, "code": "too_large", "fields": {}}, 413)
    response = exception_handler(
        exceptions.NotFound() if isinstance(error, Http404) else error, context
    )
    if response is not None:
        if isinstance(error, exceptions.ValidationError):
            detail = _("Some fields need correcting.")
            response.data = {"detail": detail, "code": "invalid", "fields": response.data}
        else:
            response.data |= {"code": response.data["detail"].code, "fields": {}}
    return response
