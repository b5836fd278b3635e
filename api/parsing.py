from collections.abc import Mapping
from typing import IO, Any

import msgspec
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from people.models import Staff
from people.refusals import Invalid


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
    return _checked(serializer(data=request.data), request)


def changes(
    serializer: type[Serializer[Any]], request: Request, now: Serializer[Any]
) -> dict[str, Any]:
    """What was read may be sent back, but a change that would be ignored is refused."""
    shown = msgspec.json.decode(JSONRenderer().render(now.data))
    sent: Any = request.data
    for field in sorted(shown.keys() & sent.keys() - serializer().fields.keys()):
        if sent[field] != shown[field]:
            raise Invalid(_("“%s” can’t be changed here.") % field, field)
    return validated(serializer, request)


def queried(serializer: type[Serializer[Any]], request: Request) -> dict[str, Any]:
    return _checked(serializer(data=request.query_params), request)


def _checked(serializer: Serializer[Any], request: Request) -> dict[str, Any]:
    """A time that is given with no offset is the organisation's."""
    zone = request.user.organisation.zone if isinstance(request.user, Staff) else None
    with timezone.override(zone):
        serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
