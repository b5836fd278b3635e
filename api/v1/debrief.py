from functools import partial
from typing import Any
from uuid import UUID

import msgspec
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import IsPlayer, IsStaff, actor, staff
from api.commanding import command_schema, only_once, send
from api.parsing import validated
from api.schema import respond, shape
from commands import messages
from commands.messages import Command
from debrief.models import Answer, Debrief
from debrief.reading import read_debrief
from debrief.views import DebriefView
from records import visits
from sessions_app.concerns.care import Care

DEBRIEF = {200: shape(DebriefView)}


class PositionSerializer(serializers.Serializer[Any]):
    position = serializers.IntegerField(help_text="Counting from 0.")


class ModeSerializer(serializers.Serializer[Any]):
    mode = serializers.ChoiceField(Debrief.Mode.choices)


class ReadySerializer(PositionSerializer):
    ready = serializers.BooleanField(default=True)


class MomentSerializer(serializers.Serializer[Any]):
    moment = serializers.CharField(
        allow_null=True, help_text="One of the asking's `others`, or null to quote nothing."
    )


class HandsSerializer(serializers.Serializer[Any]):
    counts = serializers.ListField(child=serializers.IntegerField(), help_text="One per option.")
    asked = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="The `key` of the asking that was counted. By default, the room's present one.",
    )


class ProjectionSerializer(serializers.Serializer[Any]):
    prompt = serializers.IntegerField(help_text="Alone, this shows its tally.")
    table = serializers.IntegerField(
        source="of", required=False, help_text="Show this table's moment."
    )
    answer = serializers.UUIDField(required=False, help_text="Show this answer.")
    named = serializers.BooleanField(default=False)


class AnswerSerializer(serializers.Serializer[Any]):
    values = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        help_text="The text, the options picked, or each part in turn. Empty clears it.",
    )
    participant = serializers.IntegerField(
        required=False,
        allow_null=True,
        help_text="Who a facilitator is scribing for. Leave it out for the whole group.",
    )
    for_table = serializers.BooleanField(
        default=False, write_only=True, help_text="A student's answer is their table's."
    )
    revision = serializers.IntegerField(
        required=False, help_text="The revision last seen. If there is a newer one, it is kept."
    )
    asked = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="The `key` of the asking that was shown. By default, the table's present one.",
    )


class SavedAnswerSerializer(AnswerSerializer):
    participant = serializers.IntegerField(source="participant_id", required=False, allow_null=True)
    care = serializers.SerializerMethodField(help_text="If screening is holding it back.")

    @extend_schema_field(shape(Care | None))
    def get_care(self, answer: Answer) -> Any:
        return msgspec.to_builtins(self.context["care"])


class InDebrief(APIView):
    """Answers with the debrief as it now stands."""

    def run(self, command: Command) -> Response:
        send(self.request, command)
        return self.current()

    def current(self) -> Response:
        return respond(read_debrief(actor(self.request), self.kwargs["session_id"]))


class DebriefDetail(InDebrief):
    permission_classes = [IsStaff | IsPlayer]

    @extend_schema(responses=DEBRIEF)
    def get(self, request: Request, session_id: UUID) -> Response:
        """Phases and prompts. A student sees only their own table's moments, and own answers."""
        return self.current()


class CurrentPhase(InDebrief):
    @command_schema(request=PositionSerializer, responses=DEBRIEF)
    def put(self, request: Request, session_id: UUID) -> Response:
        """Move the group to a phase, and share the time left among those to come."""
        return self.run(messages.Phase(**validated(PositionSerializer, request)))


class Resume(InDebrief):
    @command_schema(request=None, responses=DEBRIEF)
    def post(self, request: Request, session_id: UUID) -> Response:
        """Open an ended session's debrief again, with a recap and new join codes."""
        only_once(request, session_id, partial(visits.resume_debrief, staff(request), session_id))
        return self.current()


class AnswerMode(InDebrief):
    @command_schema(request=ModeSerializer, responses=DEBRIEF)
    def put(self, request: Request, session_id: UUID) -> Response:
        """Whether students' screens ask them alone, by table, or not at all."""
        return self.run(messages.Mode(**validated(ModeSerializer, request)))


class Projected(InDebrief):
    @command_schema(request=ProjectionSerializer, responses=DEBRIEF)
    def put(self, request: Request, session_id: UUID) -> Response:
        """Put one thing on the projector."""
        return self.run(messages.Project(**validated(ProjectionSerializer, request)))

    @command_schema(responses=DEBRIEF)
    def delete(self, request: Request, session_id: UUID) -> Response:
        return self.run(messages.Project())


class Ready(InDebrief):
    permission_classes = [IsPlayer]

    @command_schema(request=ReadySerializer, responses=DEBRIEF)
    def put(self, request: Request, session_id: UUID) -> Response:
        """Say that you are ready to move on from a phase."""
        return self.run(messages.Ready(**validated(ReadySerializer, request)))


class PromptMoment(InDebrief):
    @command_schema(request=MomentSerializer, responses=DEBRIEF)
    def put(self, request: Request, session_id: UUID, prompt_id: int, number: int) -> Response:
        """Swap or drop the moment that a prompt quotes at one table."""
        return self.run(messages.Moment(prompt_id, **validated(MomentSerializer, request)))


class Hands(InDebrief):
    @command_schema(request=HandsSerializer, responses=DEBRIEF)
    def put(self, request: Request, session_id: UUID, prompt_id: int) -> Response:
        """Record a show of hands."""
        return self.run(messages.Hands(prompt_id, **validated(HandsSerializer, request)))


class Collect(InDebrief):
    @command_schema(request=None, responses=DEBRIEF)
    def post(self, request: Request, session_id: UUID, prompt_id: int) -> Response:
        """Take in a prompt's unnamed answers. Until then, only their count is given."""
        return self.run(messages.Collect(prompt_id))


class AnswerDetail(APIView):
    permission_classes = [IsStaff | IsPlayer]

    @command_schema(request=AnswerSerializer, responses=SavedAnswerSerializer)
    def put(self, request: Request, session_id: UUID, prompt_id: int) -> Response:
        """Answer a prompt, or as the facilitator scribe an answer."""
        command = messages.Answer(prompt_id, **validated(AnswerSerializer, request))
        saved = send(request, command)
        answer = get_object_or_404(Answer, pk=saved.made)
        if answer.revision != saved.revision:  # a late retry, and the newer words may be another's
            answer.values, answer.revision = command.values, saved.revision or 0
        return Response(SavedAnswerSerializer(answer, context={"care": saved.care}).data)
