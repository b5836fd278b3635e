from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import queried, validated
from api.v1.exports import ExportSerializer
from debrief import exporting
from debrief.models import Export, Revision
from debrief.review import deciding, submitting


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    group = serializers.CharField(source="group_name")
    facilitator = serializers.CharField(source="session.leader.name")

    class Meta:
        model = Revision
        fields = [
            "id", "number", "latest", "title", "group", "facilitator", "held_at", "submitted_at",
            "note", "status", "reviewer", "reviewed_at", "comment", "erased_at",
        ]  # fmt: skip


class PinnedSerializer(RevisionSerializer):
    report = serializers.JSONField(
        default=None, allow_null=True, help_text="As a session's `report/` gave it. Null if erased."
    )

    class Meta(RevisionSerializer.Meta):
        fields = [*RevisionSerializer.Meta.fields, "report"]


class QueueSerializer(serializers.Serializer[Any]):
    staff = serializers.IntegerField(required=False)
    group = serializers.CharField(required=False, help_text="A class's id, or `therapy`.")
    status = serializers.ChoiceField(Revision.Status.choices, required=False)
    first_day = serializers.DateField(required=False)
    last_day = serializers.DateField(required=False)


class ZipSerializer(QueueSerializer):
    format = serializers.ChoiceField(Export.Format.choices)


class SubmissionSerializer(serializers.Serializer[Any]):
    note = serializers.CharField(default="", allow_blank=True)


class VerdictSerializer(serializers.Serializer[Any]):
    approve = serializers.BooleanField(help_text="False returns it, which needs a comment.")
    comment = serializers.CharField(default="", allow_blank=True)


class SessionRevisions(APIView):
    @extend_schema(responses=RevisionSerializer(many=True))
    def get(self, request: Request, session_id: UUID) -> Response:
        found = submitting.revisions_of(staff(request), session_id)
        return Response(RevisionSerializer(found, many=True).data)

    @extend_schema(request=SubmissionSerializer, responses={201: RevisionSerializer})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Submit the report for review."""
        fields = validated(SubmissionSerializer, request)
        revision = submitting.submit(staff(request), session_id, **fields)
        return Response(RevisionSerializer(revision).data, 201)


@extend_schema_view(get=extend_schema(parameters=[QueueSerializer]))
class Queue(ListAPIView[Revision]):
    serializer_class = RevisionSerializer
    queryset = Revision.objects.none()

    def get_queryset(self) -> QuerySet[Revision]:
        return deciding.queue(staff(self.request), **queried(QueueSerializer, self.request))


class QueueExport(APIView):
    @extend_schema(request=ZipSerializer, responses={202: ExportSerializer})
    def post(self, request: Request) -> Response:
        """Ask for a zip of every report that matches."""
        export = exporting.request_reviewed(staff(request), **validated(ZipSerializer, request))
        return Response(ExportSerializer(export).data, 202)


class RevisionDetail(APIView):
    @extend_schema(responses=PinnedSerializer)
    def get(self, request: Request, revision_id: UUID) -> Response:
        revision = deciding.get_revision(staff(request), revision_id)
        document = deciding.read(staff(request), revision)
        return Response({**RevisionSerializer(revision).data, "report": document and document.data})


class Verdict(APIView):
    @extend_schema(request=VerdictSerializer, responses=RevisionSerializer)
    def post(self, request: Request, revision_id: UUID) -> Response:
        """Approve or return this exact revision."""
        fields = validated(VerdictSerializer, request)
        return Response(
            RevisionSerializer(deciding.decide(staff(request), revision_id, **fields)).data
        )
