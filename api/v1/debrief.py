from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import IsPlayer, IsStaff, actor, staff
from api.parsing import validated
from api.schema import respond, shape
from debrief.answering import save_answer
from debrief.leading import go_to_phase
from debrief.reading import DebriefView, read_debrief


class PositionSerializer(serializers.Serializer[Any]):
    position = serializers.IntegerField(help_text="Counting from 0.")


class AnswerSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(allow_blank=True)
    participant = serializers.IntegerField(
        source="participant_id",
        required=False,
        allow_null=True,
        help_text="Who a facilitator is scribing for. Leave it out for the whole group.",
    )
    revision = serializers.IntegerField(
        required=False, help_text="The revision last seen. If there is a newer one, it is kept."
    )


class DebriefDetail(APIView):
    permission_classes = [IsStaff | IsPlayer]

    @extend_schema(responses={200: shape(DebriefView)})
    def get(self, request: Request, session_id: UUID) -> Response:
        """Phases and prompts. A student sees only their own answers."""
        return respond(read_debrief(actor(request), session_id))


class CurrentPhase(APIView):
    @extend_schema(request=PositionSerializer, responses={200: shape(DebriefView)})
    def put(self, request: Request, session_id: UUID) -> Response:
        """Move the group to a phase, and start its clock."""
        go_to_phase(staff(request), session_id, **validated(PositionSerializer, request))
        return respond(read_debrief(staff(request), session_id))


class AnswerDetail(APIView):
    permission_classes = [IsStaff | IsPlayer]
    serializer_class = AnswerSerializer

    def put(self, request: Request, session_id: UUID, prompt_id: int) -> Response:
        """Answer a prompt, or as the facilitator scribe an answer."""
        fields = validated(AnswerSerializer, request)
        return Response(
            AnswerSerializer(save_answer(actor(request), session_id, prompt_id, **fields)).data
        )
