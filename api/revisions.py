"""Lets a program change a scenario or framework without undoing a change that it has not seen."""

import msgspec
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from api.schema import respond
from sessions_app.content.revisions import revision_of

REVISION = OpenApiParameter(
    "Revision",
    location="header",
    description="The header that GET gave. If it has been changed since, the answer is 409.",
)


def revision_sent(request: Request) -> str | None:
    return request.headers.get(REVISION.name)


def with_revision(content: msgspec.Struct, status: int = 200) -> Response:
    response = respond(content, status)
    response[REVISION.name] = revision_of(content)
    return response
