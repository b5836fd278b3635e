from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import changes, queried
from api.v1.visits import ById
from records import meetings
from sessions_app.calendar import within_days
from sessions_app.models import Attendance, Meeting


class StaySerializer(serializers.ModelSerializer[Attendance]):
    minutes = serializers.IntegerField(help_text="0 if absent.")

    class Meta:
        model = Attendance
        fields = ["student", "starts_at", "ends_at", "minutes"]


class MeetingSerializer(serializers.ModelSerializer[Meeting]):
    play_minutes = serializers.IntegerField()
    debrief_minutes = serializers.IntegerField()

    class Meta:
        model = Meeting
        fields = [
            "id", "group", "session", "number", "on_paper", "title", "starts_at", "ends_at",
            "play_minutes", "debrief_minutes", "debriefed", "size", "left_running", "voided_at",
        ]  # fmt: skip


class WholeMeetingSerializer(MeetingSerializer):
    attendance = StaySerializer(many=True)

    class Meta(MeetingSerializer.Meta):
        fields = [*MeetingSerializer.Meta.fields, "attendance"]


class MeetingChangeSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(required=False, help_text="Only of one that was on paper.")
    starts_at = serializers.DateTimeField(required=False, help_text="Everyone's times move too.")
    play_minutes = serializers.IntegerField(required=False)
    debrief_minutes = serializers.IntegerField(required=False)
    debriefed = serializers.BooleanField(required=False)
    minutes = ById(
        child=serializers.IntegerField(allow_null=True),
        required=False,
        help_text="By student or client: 0 if absent, or null if they weren't in the group.",
    )
    voided = serializers.BooleanField(required=False, help_text="False restores it.")


class MeetingFilterSerializer(serializers.Serializer[Any]):
    group = serializers.UUIDField(required=False)
    session = serializers.UUIDField(required=False)
    first_day = serializers.DateField(default=None)
    last_day = serializers.DateField(default=None)


@extend_schema_view(get=extend_schema(parameters=[MeetingFilterSerializer]))
class MeetingList(ListAPIView[Meeting]):
    """Each time that one of your groups met, live or on paper, oldest first."""

    serializer_class = MeetingSerializer
    queryset = Meeting.objects.none()

    def get_queryset(self) -> QuerySet[Meeting]:
        actor, wanted = staff(self.request), queried(MeetingFilterSerializer, self.request)
        days = within_days(actor, "starts_at", wanted.pop("first_day"), wanted.pop("last_day"))
        return meetings.meetings_of(actor).filter(days, **wanted)


class MeetingDetail(APIView):
    serializer_class = WholeMeetingSerializer

    def get(self, request: Request, meeting_id: UUID) -> Response:
        meeting = meetings.read_meeting(staff(request), meeting_id)
        return Response(WholeMeetingSerializer(meeting).data)

    @extend_schema(request=MeetingChangeSerializer)
    def patch(self, request: Request, meeting_id: UUID) -> Response:
        """Correct, move, void or restore it. A signed note gets an addendum."""
        actor = staff(request)
        now = WholeMeetingSerializer(meetings.read_meeting(actor, meeting_id))
        wanted = changes(MeetingChangeSerializer, request, now)
        voided = wanted.pop("voided", None)
        with transaction.atomic():
            if voided is False:
                meetings.set_voided(actor, meeting_id, False)
            if wanted:
                meetings.correct(actor, meeting_id, **wanted)
            if voided:
                meetings.set_voided(actor, meeting_id, True)
        return self.get(request, meeting_id)
