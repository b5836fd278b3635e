from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import validated
from api.schema import respond, shape
from debrief import exporting
from debrief.models import Export
from debrief.reports.building import build_report
from debrief.reports.document import Report


class ExportSerializer(serializers.ModelSerializer[Export]):
    class Meta:
        model = Export
        fields = ["id", "format", "status", "percent", "error", "created_at"]
        read_only_fields = ["status", "percent", "error", "created_at"]


class ReportDetail(APIView):
    @extend_schema(responses={200: shape(Report)})
    def get(self, request: Request, session_id: UUID) -> Response:
        """The document that the PDF and CSV are made from."""
        return respond(build_report(staff(request), session_id))


class ExportList(APIView):
    @extend_schema(request=ExportSerializer, responses={202: ExportSerializer})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Ask for a file. Poll the export until its status is `done`."""
        fields = validated(ExportSerializer, request)
        export = exporting.request_export(staff(request), session_id, **fields)
        return Response(ExportSerializer(export).data, 202)


class ExportDetail(APIView):
    serializer_class = ExportSerializer

    def get(self, request: Request, export_id: UUID) -> Response:
        return Response(ExportSerializer(exporting.get_export(staff(request), export_id)).data)


class ExportFile(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # accept any Accept

    @extend_schema(responses={(200, "application/pdf", "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, export_id: UUID) -> HttpResponse:
        """Download a finished export. Files are kept for a day."""
        return exporting.finished_export(staff(request), export_id).as_download()
