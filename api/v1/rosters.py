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
from people.rosters import Corrections, importing, read_roster
from people.rosters.importing import Changes
from people.rosters.preview import Preview
from people.text import as_number


class RosterSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(default="", trim_whitespace=False, help_text="As pasted.")
    file = serializers.CharField(default="", help_text="Or a file's bytes, in base64.")
    sheet = serializers.CharField(default="", help_text="One of the preview's `sheets`.")
    heading_row = serializers.IntegerField(
        default=None, allow_null=True, min_value=0, help_text="Its number, or 0 if there is none."
    )
    columns = serializers.DictField(
        child=serializers.IntegerField(allow_null=True),
        default=dict,
        help_text="Corrections to the preview's `columns`.",
    )
    keep = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="Skipped rows that are students."
    )
    leave_out = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="Listed rows that are not."
    )
    preferred_names = serializers.DictField(
        child=serializers.CharField(), default=dict, help_text="By row, what to call a student."
    )
    section = serializers.CharField(default="", help_text="Take only this section.")
    same = serializers.DictField(
        child=serializers.UUIDField(allow_null=True),
        default=dict,
        help_text="By row, which of your students it is, or null for someone new.",
    )


class ImportSerializer(RosterSerializer):
    remove = serializers.ListField(
        child=serializers.UUIDField(), default=list, help_text="Which of the `gone` to remove."
    )


class Comparison(Struct):
    preview: Preview
    changes: Changes


def _by_row(fields: dict[str, Any], name: str) -> dict[int, Any]:
    if any(as_number(key) is None for key in fields[name]):
        raise Invalid(_("Each key must be a row’s number."), name)
    return {int(key): value for key, value in fields[name].items()}


def _read(request: Request, fields: dict[str, Any]) -> Preview:
    try:
        source = base64.b64decode(fields["file"]) if fields["file"] else fields["text"]
    except (binascii.Error, ValueError) as error:
        raise Invalid(_("The file must be in base64."), "file") from error
    given = {name: fields[name] for name in Corrections.__struct_fields__}
    given["preferred_names"] = _by_row(fields, "preferred_names")
    return read_roster(source, Corrections(**given), staff(request).organisation.today())


class RosterPreview(APIView):
    parser_classes = [RosterParser]

    @extend_schema(request=RosterSerializer, responses={200: shape(Comparison)})
    def post(self, request: Request, group_id: UUID) -> Response:
        """What importing this would do. Nothing is saved."""
        fields = validated(RosterSerializer, request)
        preview, same = _read(request, fields), _by_row(fields, "same")
        changes = importing.compare(staff(request), group_id, preview.students, same)
        return respond(Comparison(preview, changes))


class Roster(APIView):
    parser_classes = [RosterParser]

    @extend_schema(request=ImportSerializer, responses=GroupSerializer)
    def put(self, request: Request, group_id: UUID) -> Response:
        """Import a roster. Doing it again updates the same students."""
        fields = validated(ImportSerializer, request)
        listed, same = _read(request, fields).students, _by_row(fields, "same")
        group = importing.import_roster(
            staff(request), group_id, listed, remove=fields["remove"], same=same
        )
        return Response(GroupSerializer(group).data)
