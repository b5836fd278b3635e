from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.commanding import command_schema, send
from api.parsing import validated
from commands import messages
from records import caseload, observing, progress, visits
from records.models import Observation, Visit


class ObservationSerializer(serializers.ModelSerializer[Observation]):
    goal = serializers.UUIDField(source="terms.goal_id")

    class Meta:
        model = Observation
        fields = ["id", "goal", "mark", "at", "table", "line"]


class MarkSerializer(serializers.Serializer[Any]):
    goal = serializers.UUIDField()
    mark = serializers.CharField(help_text="One of the goal's `marks`.")


class VisitSerializer(serializers.ModelSerializer[Visit]):
    session = serializers.UUIDField(source="sitting.session_id", allow_null=True)
    title = serializers.CharField(source="sitting.title")
    observations = ObservationSerializer(many=True)

    class Meta:
        model = Visit
        fields = ["id", "client", "session", "title", "starts_at", "minutes", "observations"]


class ById(serializers.DictField):
    def to_internal_value(self, data: Any) -> dict[UUID, Any]:
        read = serializers.UUIDField().run_validation
        return {read(key): value for key, value in super().to_internal_value(data).items()}


class AmendSerializer(serializers.Serializer[Any]):
    minutes = serializers.IntegerField(required=False, help_text="0 if absent.")
    tallies = ById(
        child=serializers.DictField(child=serializers.IntegerField()),
        required=False,
        help_text="By goal, how many of each mark were made on paper.",
    )
    corrections = ById(
        child=serializers.CharField(allow_null=True),
        required=False,
        help_text="By observation, its new mark, or null to remove it.",
    )


class PaperSerializer(serializers.Serializer[Any]):
    group = serializers.UUIDField()
    title = serializers.CharField()
    starts_at = serializers.DateTimeField()
    minutes = ById(child=serializers.IntegerField(), help_text="By client.")
    instead_of = serializers.UUIDField(required=False, help_text="A scheduled session to cancel.")


class ObservationList(APIView):
    @command_schema(request=MarkSerializer, responses={201: ObservationSerializer})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Mark a goal during a therapy session."""
        marked = send(request, messages.Observe(**validated(MarkSerializer, request)))
        made = get_object_or_404(Observation, pk=marked.made)
        return Response(ObservationSerializer(made).data, 201)


class ObservationDetail(APIView):
    @command_schema(responses={204: None})
    def delete(self, request: Request, session_id: UUID, observation_id: UUID) -> Response:
        """Undo a mark, while the session lasts."""
        send(request, messages.Unobserve(observation_id))
        return Response(status=204)


class VisitList(APIView):
    @extend_schema(responses=VisitSerializer(many=True))
    def get(self, request: Request, client_id: UUID) -> Response:
        """The client's timeline."""
        visits.catch_up(staff(request))
        held = progress.visits_of(caseload.get_client(staff(request), client_id))
        return Response(
            VisitSerializer(held.prefetch_related("observations__terms"), many=True).data
        )


class VisitDetail(APIView):
    @extend_schema(request=AmendSerializer, responses=VisitSerializer)
    def patch(self, request: Request, visit_id: UUID) -> Response:
        """Correct minutes and marks. A signed note gets an addendum."""
        visit = observing.amend(staff(request), visit_id, **validated(AmendSerializer, request))
        return Response(VisitSerializer(visit).data)


class PaperSessions(APIView):
    @extend_schema(request=PaperSerializer, responses={201: VisitSerializer(many=True)})
    def post(self, request: Request) -> Response:
        """Log a therapy session that was played on paper."""
        with timezone.override(staff(request).organisation.zone):
            sitting = visits.log_on_paper(staff(request), **validated(PaperSerializer, request))
        return Response(VisitSerializer(sitting.visits.all(), many=True).data, 201)
