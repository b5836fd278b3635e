from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import IsPlayer, IsStaff, staff
from api.commanding import command_schema, send
from api.parsing import validated
from api.schema import respond, shape
from commands import messages
from people.models import Student
from records.safeguarding import advice, concerns, decisions, escalation
from sessions_app.concerns.care import Care
from sessions_app.models import Concern, ConcernStep


class AuthorSerializer(serializers.ModelSerializer[Student]):
    class Meta:
        model = Student
        fields = ["id", "name"]


class ConcernSerializer(serializers.ModelSerializer[Concern]):
    text = serializers.CharField(help_text="The student's words, or the line that worried them.")
    students = AuthorSerializer(
        source="authors", many=True, help_text="It is from one of these. Empty while unnamed."
    )

    class Meta:
        model = Concern
        fields = [
            "id", "kind", "topic", "text", "quoted", "students", "one_erased", "naming", "session",
            "table", "line", "prompt", "revision", "raised_at", "unread_since", "handled",
            "passed_at", "closed_at",
        ]  # fmt: skip


class ConcernStepSerializer(serializers.ModelSerializer[ConcernStep]):
    class Meta:
        model = ConcernStep
        fields = ["action", "staff", "note", "at"]


class OpenedConcernSerializer(ConcernSerializer):
    writers = AuthorSerializer(many=True, help_text="The quoted line is from one of these.")
    steps = ConcernStepSerializer(many=True)
    about = serializers.SerializerMethodField()
    say = serializers.SerializerMethodField()
    unreached = serializers.SerializerMethodField(help_text="Leads who couldn't be emailed.")

    class Meta(ConcernSerializer.Meta):
        fields = [*ConcernSerializer.Meta.fields, "writers", "about", "say", "steps", "unreached"]

    @extend_schema_field(shape(concerns.Context, "Concern"))
    def get_about(self, concern: Concern) -> Any:
        return msgspec.to_builtins(concerns.context_of(concern))

    def get_say(self, concern: Concern) -> str:
        return advice.line_to_say(concern)

    def get_unreached(self, concern: Concern) -> list[str]:
        return [lead.name for lead in escalation.unreached_about(concern)]


class DecisionSerializer(serializers.Serializer[Any]):
    action = serializers.ChoiceField([action.value for action in decisions.DECISIONS])
    note = serializers.CharField(default="", allow_blank=True, help_text="`name` needs a reason.")
    revision = serializers.IntegerField(
        required=False, help_text="The one that you read. If there is a newer one, it is refused."
    )


class TalkSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(default="", allow_blank=True)
    line = serializers.IntegerField(required=False, help_text="A line that worried the student.")
    table = serializers.IntegerField(
        source="at",
        required=False,
        min_value=1,
        max_value=999,
        help_text="A student's is always their own.",
    )
    participant = serializers.IntegerField(
        required=False, help_text="Who is asking, on a shared device."
    )


class ConcernList(ListAPIView[Concern]):
    """Your own concerns and, for a safeguarding lead, those passed on. Open ones come first."""

    serializer_class = ConcernSerializer
    queryset = Concern.objects.none()

    def get_queryset(self) -> QuerySet[Concern]:
        return concerns.concerns_of(staff(self.request)).prefetch_related("students")

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset)
        concerns.record_reading(staff(self.request), page or [])
        return page


class ConcernDetail(APIView):
    @extend_schema(responses=OpenedConcernSerializer)
    def get(self, request: Request, concern_id: UUID) -> Response:
        """Read it. Unlike listing it, this stops it from being escalated as unread."""
        return Response(OpenedConcernSerializer(concerns.read(staff(request), concern_id)).data)


class Decisions(APIView):
    @extend_schema(request=DecisionSerializer, responses=OpenedConcernSerializer)
    def post(self, request: Request, concern_id: UUID) -> Response:
        """Show or hide the words, follow up, pass it on, name its writer, note or close it."""
        decisions.decide(staff(request), concern_id, **validated(DecisionSerializer, request))
        return Response(OpenedConcernSerializer(concerns.read(staff(request), concern_id)).data)


class Talk(APIView):
    permission_classes = [IsStaff | IsPlayer]

    @command_schema(request=TalkSerializer, responses={201: shape(Care)})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Ask to talk to someone, in private."""
        return respond(send(request, messages.Talk(**validated(TalkSerializer, request))).care, 201)
