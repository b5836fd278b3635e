from collections.abc import Mapping
from typing import IO, Any

import msgspec
from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.serializers import Serializer


class BoundedJSONParser(BaseParser):
    """Reads `request.body`, because only that is held to Django's limit on size."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        assert parser_context
        try:
            return msgspec.json.decode(self.body(parser_context["request"]), type=dict)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ParseError(_("The body must be a JSON object (%s).") % error) from error

    def body(self, request: Request) -> bytes:
        return request.body


class RosterParser(BoundedJSONParser):
    def body(self, request: Request) -> bytes:
        return request.read(settings.LARGEST_REQUEST)


def validated(serializer: type[Serializer[Any]], request: Request) -> dict[str, Any]:
    return _checked(serializer(data=request.data))


def queried(serializer: type[Serializer[Any]], request: Request) -> dict[str, Any]:
    return _checked(serializer(data=request.query_params))


def _checked(serializer: Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
