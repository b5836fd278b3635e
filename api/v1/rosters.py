import base64
import binascii
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import RosterParser, validated
from api.schema import respond, shape
from api.v1.groups import GroupSerializer
from people.refusals import Invalid
from people.rosters import importing, read_roster
from people.rosters.importing import Changes
from people.rosters.preview import Listed, Preview
from people.text import as_number


class RosterSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(default="", trim_whitespace=False, help_text="As pasted.")
    file = serializers.CharField(default="", help_text="Or a file's bytes, in base64.")
    columns = serializers.DictField(
        child=serializers.IntegerField(allow_null=True),
        default=dict,
        help_text="Corrections to the preview's `columns`.",
    )
    keep = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="Skipped rows that are students."
    )
    section = serializers.CharField(default="", help_text="Take only this section.")


class ImportSerializer(RosterSerializer):
    remove = serializers.ListField(
        child=serializers.UUIDField(), default=list, help_text="Which of the `gone` to remove."
    )
    same = serializers.DictField(
        child=serializers.UUIDField(), default=dict, help_text="By row, a student who was renamed."
    )


class Comparison(Struct):
    preview: Preview
    changes: Changes


def _read(fields: dict[str, Any]) -> tuple[Preview, list[Listed]]:
    try:
        source = base64.b64decode(fields["file"]) if fields["file"] else fields["text"]
    except (binascii.Error, ValueError) as error:
        raise Invalid(_("The file must be in base64."), "file") from error
    preview = read_roster(source, fields["columns"], fields["keep"])
    return preview, importing.in_section(preview, fields["section"])


class RosterPreview(APIView):
    parser_classes = [RosterParser]

    @extend_schema(request=RosterSerializer, responses={200: shape(Comparison)})
    def post(self, request: Request, group_id: UUID) -> Response:
        """What importing this would do. Nothing is saved."""
        preview, listed = _read(validated(RosterSerializer, request))
        return respond(Comparison(preview, importing.compare(staff(request), group_id, listed)))


class Roster(APIView):
    parser_classes = [RosterParser]

    @extend_schema(request=ImportSerializer, responses=GroupSerializer)
    def put(self, request: Request, group_id: UUID) -> Response:
        """Import a roster. Doing it again updates the same students."""
        fields = validated(ImportSerializer, request)
        same = {row: pk for key, pk in fields["same"].items() if (row := as_number(key))}
        group = importing.import_roster(
            staff(request), group_id, _read(fields)[1], remove=fields["remove"], same=same
        )
        return Response(GroupSerializer(group).data)
