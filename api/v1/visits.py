from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.commanding import command_schema, send
from api.parsing import changes, validated
from commands import messages
from records import caseload, meetings, progress, visits
from records.models import Observation, Visit
from records.tallies import Marks


class ObservationSerializer(serializers.ModelSerializer[Observation]):
    goal = serializers.UUIDField(source="terms.goal_id")

    class Meta:
        model = Observation
        fields = ["id", "goal", "mark", "at", "table", "line"]


class MarkSerializer(serializers.Serializer[Any]):
    goal = serializers.UUIDField()
    mark = serializers.CharField(help_text="One of the goal's `marks`.")
    meeting = serializers.UUIDField(required=False, help_text="For a mark that is sent late.")


class VisitSerializer(serializers.ModelSerializer[Visit]):
    meeting = serializers.UUIDField(source="meeting.pk")
    session = serializers.UUIDField(source="meeting.session_id", allow_null=True)
    title = serializers.CharField(source="meeting.title")
    starts_at = serializers.DateTimeField()
    minutes = serializers.IntegerField()
    observations = ObservationSerializer(many=True)

    class Meta:
        model = Visit
        fields = [
            "id",
            "client",
            "meeting",
            "session",
            "title",
            "starts_at",
            "minutes",
            "observations",
        ]


class ById(serializers.DictField):
    def to_internal_value(self, data: Any) -> dict[UUID, Any]:
        read = serializers.UUIDField().run_validation
        return {read(key): value for key, value in super().to_internal_value(data).items()}


class AmendSerializer(serializers.Serializer[Any]):
    starts_at = serializers.DateTimeField(
        required=False, help_text="A time outside the meeting moves the whole meeting."
    )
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
    minutes = ById(
        child=serializers.IntegerField(), default=dict, help_text="By student or client."
    )
    length = serializers.IntegerField(
        default=0, help_text="The minutes of everyone else who was in the group then."
    )
    debrief_minutes = serializers.IntegerField(required=False, help_text="Out of the whole.")
    instead_of = serializers.UUIDField(required=False, help_text="A scheduled session to cancel.")


class ObservationList(APIView):
    @command_schema(request=MarkSerializer, responses={201: ObservationSerializer})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Mark a goal in a therapy session."""
        marked = send(request, messages.Observe(**validated(MarkSerializer, request)))
        made = get_object_or_404(Observation, pk=marked.made)
        return Response(ObservationSerializer(made).data, 201)


class ObservationDetail(APIView):
    @command_schema(responses={204: None})
    def delete(self, request: Request, session_id: UUID, observation_id: UUID) -> Response:
        """Undo a mark."""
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
        """Correct the start, minutes and marks. A signed note gets an addendum."""
        now = VisitSerializer(visits.get_visit(staff(request), visit_id))
        fields = changes(AmendSerializer, request, now)
        marks = Marks(fields.pop("tallies", {}), fields.pop("corrections", {}))
        visit = meetings.correct_visit(staff(request), visit_id, marks=marks, **fields)
        return Response(VisitSerializer(visit).data)


class PaperSessions(APIView):
    @extend_schema(request=PaperSerializer, responses={201: VisitSerializer(many=True)})
    def post(self, request: Request) -> Response:
        """Log a session that was played on paper. It gives any clients' visits."""
        meeting = meetings.log_on_paper(staff(request), **validated(PaperSerializer, request))
        made = Visit.objects.filter(attendance__meeting=meeting).in_full()
        where = {"Location": reverse("api-meeting", args=[meeting.pk])}
        return Response(VisitSerializer(made, many=True).data, 201, headers=where)
