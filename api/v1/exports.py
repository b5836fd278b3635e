from typing import Any
from uuid import UUID

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.files import FILE, FileView
from api.parsing import queried, validated
from api.schema import respond, shape
from debrief import exporting
from debrief.downloading import download
from debrief.models import Export
from debrief.reports.building import Report
from debrief.reports.session import report_for


class ExportSerializer(serializers.ModelSerializer[Export]):
    class Meta:
        model = Export
        fields = [
            "id", "kind", "format", "named", "status", "percent", "error", "filename", "created_at",
        ]  # fmt: skip


class NamingSerializer(serializers.Serializer[Any]):
    named = serializers.BooleanField(default=True, help_text="False takes students' names out.")


class SessionOrderSerializer(NamingSerializer):
    kind = serializers.ChoiceField(["session", "take_home"], default="session")
    format = serializers.ChoiceField(Export.Format.choices)


class RangeOrderSerializer(SessionOrderSerializer):
    kind = serializers.ChoiceField(["group", "bundle", "moves"])
    group = serializers.UUIDField(default=None, help_text="Only a group report needs it.")
    first_day = serializers.DateField()
    last_day = serializers.DateField()


class ReportDetail(APIView):
    @extend_schema(parameters=[NamingSerializer], responses={200: shape(Report)})
    def get(self, request: Request, session_id: UUID) -> Response:
        """What every format of the session report is made from."""
        return respond(report_for(staff(request), session_id, **queried(NamingSerializer, request)))


class SessionExports(APIView):
    @extend_schema(request=SessionOrderSerializer, responses={202: ExportSerializer})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Ask for a file. Poll the export until its status is `done`."""
        fields = validated(SessionOrderSerializer, request)
        export = exporting.request_export(staff(request), session_id, **fields)
        return Response(ExportSerializer(export).data, 202)


class RangeExports(APIView):
    @extend_schema(request=RangeOrderSerializer, responses={202: ExportSerializer})
    def post(self, request: Request) -> Response:
        """Over a range of dates: a group report, a zip of session reports, or a CSV of moves."""
        fields = validated(RangeOrderSerializer, request)
        return Response(
            ExportSerializer(exporting.request_range(staff(request), **fields)).data, 202
        )


class ExportDetail(APIView):
    serializer_class = ExportSerializer

    def get(self, request: Request, export_id: UUID) -> Response:
        return Response(ExportSerializer(exporting.get_export(staff(request), export_id)).data)


class Retry(APIView):
    @extend_schema(request=None, responses={202: ExportSerializer})
    def post(self, request: Request, export_id: UUID) -> Response:
        """Try a failed export again."""
        return Response(ExportSerializer(exporting.retry(staff(request), export_id)).data, 202)


class ExportFile(FileView):
    @extend_schema(responses=FILE)
    def get(self, request: Request, export_id: UUID) -> FileResponse:
        """Download a finished export. Files are kept for a day."""
        return download(exporting.finished_export(staff(request), export_id))
