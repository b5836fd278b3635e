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
from records import follow_ups
from records.models import FollowUp


class FollowUpSerializer(serializers.ModelSerializer[FollowUp]):
    class Meta:
        model = FollowUp
        fields = ["id", "student", "text", "created_at", "closed_at"]


class FlagSerializer(serializers.Serializer[Any]):
    student = serializers.UUIDField()
    text = serializers.CharField(default="", allow_blank=True)


class FollowUpChangeSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(required=False, allow_blank=True)
    was = serializers.CharField(
        required=False, allow_blank=True, help_text="The text being replaced. Refused if it isn't."
    )
    closed = serializers.BooleanField(required=False, help_text="False opens it again.")


class WhichFollowUpsSerializer(serializers.Serializer[Any]):
    closed = serializers.BooleanField(default=False)


@extend_schema_view(get=extend_schema(parameters=[WhichFollowUpsSerializer]))
class FollowUpList(ListAPIView[FollowUp]):
    """Your open follow-ups, or your closed ones."""

    serializer_class = FollowUpSerializer
    queryset = FollowUp.objects.none()

    def get_queryset(self) -> QuerySet[FollowUp]:
        if queried(WhichFollowUpsSerializer, self.request)["closed"]:
            return follow_ups.already_closed(staff(self.request))
        return follow_ups.still_open(staff(self.request))

    @extend_schema(request=FlagSerializer, responses={201: FollowUpSerializer})
    def post(self, request: Request) -> Response:
        """Flag a student, privately."""
        made = follow_ups.flag(staff(request), **validated(FlagSerializer, request))
        return Response(FollowUpSerializer(made).data, 201)


class FollowUpDetail(APIView):
    @extend_schema(request=FollowUpChangeSerializer, responses=FollowUpSerializer)
    def patch(self, request: Request, follow_up_id: UUID) -> Response:
        fields = validated(FollowUpChangeSerializer, request)
        return Response(
            FollowUpSerializer(follow_ups.update(staff(request), follow_up_id, **fields)).data
        )
