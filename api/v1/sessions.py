from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import actor, staff
from api.commanding import command_schema, send
from api.parsing import queried, validated
from api.schema import respond, shape
from commands import messages
from commands.messages import Command
from sessions_app import planning, rehearsing, scheduling, stages
from sessions_app.access import get_session
from sessions_app.clock import Reading, reading
from sessions_app.content.lesson import Lesson, Role
from sessions_app.content.personalising import PRONOUNS
from sessions_app.models import Mode, Session, Timing


class ChoicesSerializer(serializers.Serializer[Any]):
    scenario = serializers.CharField(required=False, help_text="An id from `/scenarios/`.")
    edition = serializers.ChoiceField(["school", "original"], required=False)
    lead = serializers.CharField(required=False, help_text="The name to use in place of Bill.")
    pronouns = serializers.ChoiceField(list(PRONOUNS), required=False)
    plain_voices = serializers.BooleanField(default=False)
    options = serializers.DictField(required=False, help_text="The game's, as in a script.")


class PlanSerializer(ChoicesSerializer):
    group = serializers.UUIDField(required=False)
    continues = serializers.UUIDField(
        required=False, help_text="An ended session whose game, group and options to carry on."
    )
    starts_at = serializers.DateTimeField(
        help_text="Without an offset, this is in the organisation's time zone."
    )
    timing = serializers.ChoiceField(
        Timing.choices, default=Timing.CUSTOM, help_text="Only `custom` reads the minutes below."
    )
    briefing_minutes = serializers.IntegerField(default=0)
    play_minutes = serializers.IntegerField(default=planning.STANDARD_MINUTES)
    debrief_minutes = serializers.IntegerField(default=planning.STANDARD_MINUTES)
    ends_by = serializers.DateTimeField(
        required=False, help_text="The bell. Lost time then comes out of play."
    )
    debrief_at = serializers.DateTimeField(required=False, help_text="The second of two days.")
    mode = serializers.ChoiceField(Mode.choices, default=Mode.EACH)
    real_dice = serializers.BooleanField(default=False)
    relaxed = serializers.BooleanField(default=False, help_text="No countdowns on moves.")


class SeriesSerializer(PlanSerializer):
    repeat_until = serializers.DateField(required=False, help_text="Weekly, skipping holidays.")
    same_scenario = serializers.BooleanField(
        default=False, help_text="Otherwise each week takes the library's next."
    )


class RestSerializer(serializers.Serializer[Any]):
    rest = serializers.BooleanField(default=False, help_text="The series' later sessions too.")


class MoveSerializer(PlanSerializer, RestSerializer):
    newer_words = serializers.BooleanField(
        default=False, help_text="Take the scenario as the library now has it."
    )


class CopySerializer(serializers.Serializer[Any]):
    group = serializers.UUIDField()
    starts_at = serializers.DateTimeField()


class SessionSerializer(serializers.ModelSerializer[Session]):
    scenario = serializers.CharField(source="lesson.scenario.id")
    game = serializers.CharField(source="lesson.game")
    joining_open = serializers.BooleanField()
    clock = serializers.SerializerMethodField()
    roles = serializers.SerializerMethodField()

    class Meta:
        model = Session
        fields = [
            "id", "group", "scenario", "title", "starts_at", "play_minutes", "debrief_minutes",
            "real_dice", "stage", "clock", "code", "joining_open", "roles", "game", "relaxed",
            "continues", "timing", "briefing_minutes", "ends_by", "debrief_at", "mode", "series",
        ]  # fmt: skip

    @extend_schema_field(shape(Reading | None))
    def get_clock(self, session: Session) -> object:
        return msgspec.to_builtins(reading(session.clock, timezone.now()))

    @extend_schema_field(shape(list[Role]))
    def get_roles(self, session: Session) -> object:
        return msgspec.to_builtins(session.lesson.roles)


class StartSerializer(serializers.Serializer[Any]):
    roles = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        help_text="Parts to play besides those that students hold.",
    )
    absent = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text="If given, these participants are absent and all the others are here.",
    )


class ExtensionSerializer(serializers.Serializer[Any]):
    minutes = serializers.IntegerField()


class SwitchSerializer(serializers.Serializer[Any]):
    open = serializers.BooleanField()


def _plan(serializer: type[serializers.Serializer[Any]], request: Request) -> Any:
    with timezone.override(staff(request).organisation.zone):
        return validated(serializer, request)


class SessionList(ListAPIView[Session]):
    serializer_class = SessionSerializer
    queryset = Session.objects.none()

    def get_queryset(self) -> QuerySet[Session]:
        return Session.objects.visible_to(staff(self.request)).records()

    @extend_schema(request=SeriesSerializer, responses={201: SessionSerializer})
    def post(self, request: Request) -> Response:
        """Schedule a session, or a weekly series, whose first session is returned."""
        session = scheduling.schedule(staff(request), **_plan(SeriesSerializer, request))
        return Response(SessionSerializer(session).data, 201)


class SessionView(APIView):
    """Answers with the session as it now stands."""

    serializer_class = SessionSerializer

    def run(self, command: Command) -> Response:
        send(self.request, command)
        return self.current(self.kwargs["session_id"])

    def current(self, session_id: UUID) -> Response:
        return Response(SessionSerializer(get_session(actor(self.request), session_id)).data)


class SessionDetail(SessionView):
    def get(self, request: Request, session_id: UUID) -> Response:
        """One session, with its stage and clock."""
        return self.current(session_id)

    @extend_schema(request=MoveSerializer)
    def put(self, request: Request, session_id: UUID) -> Response:
        """Change a session that has not been opened."""
        scheduling.reschedule(staff(request), session_id, **_plan(MoveSerializer, request))
        return self.current(session_id)

    @extend_schema(parameters=[RestSerializer])
    def delete(self, request: Request, session_id: UUID) -> Response:
        """Cancel a session before play starts."""
        scheduling.cancel(staff(request), session_id, **queried(RestSerializer, request))
        return Response(status=204)


class Copy(APIView):
    @extend_schema(request=CopySerializer, responses={201: SessionSerializer})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Give another group the same lesson."""
        copy = scheduling.copy_lesson(staff(request), session_id, **_plan(CopySerializer, request))
        return Response(SessionSerializer(copy).data, 201)


class Open(SessionView):
    @extend_schema(request=None)
    def post(self, request: Request, session_id: UUID) -> Response:
        """Make the tables and the join code."""
        stages.open_session(staff(request), session_id)
        return self.current(session_id)


class Start(SessionView):
    @command_schema(request=StartSerializer)
    def post(self, request: Request, session_id: UUID) -> Response:
        """Start play, and the clock."""
        return self.run(messages.Start(**validated(StartSerializer, request)))


class Pause(SessionView):
    @command_schema(request=None)
    def post(self, request: Request, session_id: UUID) -> Response:
        """Stop the clock, and every table."""
        return self.run(messages.Pause())


class Resume(SessionView):
    @command_schema(request=None)
    def post(self, request: Request, session_id: UUID) -> Response:
        """Restart a paused clock."""
        return self.run(messages.Resume())


class Extend(SessionView):
    @command_schema(request=ExtensionSerializer)
    def post(self, request: Request, session_id: UUID) -> Response:
        """Add time to play, or to the debrief's current phase."""
        return self.run(messages.Extend(**validated(ExtensionSerializer, request)))


class Bell(SessionView):
    @command_schema(responses=SessionSerializer)
    def delete(self, request: Request, session_id: UUID) -> Response:
        """Ignore the bell."""
        return self.run(messages.IgnoreBell())


class Stop(SessionView):
    @command_schema(request=None)
    def post(self, request: Request, session_id: UUID) -> Response:
        """Go to the debrief now, closing any open scene. The game can be continued."""
        return self.run(messages.Stop())


class Reveal(SessionView):
    @command_schema(request=None)
    def post(self, request: Request, session_id: UUID) -> Response:
        """End the game for good, which reveals any secret."""
        return self.run(messages.Reveal())


class End(SessionView):
    @command_schema(request=None)
    def post(self, request: Request, session_id: UUID) -> Response:
        """End the session, from play or from its debrief."""
        return self.run(messages.End())


class Joining(SessionView):
    @command_schema(request=SwitchSerializer)
    def put(self, request: Request, session_id: UUID) -> Response:
        """Open or close joining."""
        return self.run(messages.Joining(**validated(SwitchSerializer, request)))


class LessonDetail(APIView):
    @extend_schema(responses={200: shape(Lesson, "Lesson.")})
    def get(self, request: Request, session_id: UUID) -> Response:
        """Every word of content that the session uses."""
        return respond(get_session(staff(request), session_id).lesson)


class Rehearse(APIView):
    @extend_schema(request=ChoicesSerializer, responses={201: SessionSerializer})
    def post(self, request: Request) -> Response:
        """Open a session with practice players, in place of your last one. No list shows it."""
        choices = planning.Choices(**validated(ChoicesSerializer, request))
        session = rehearsing.rehearse(staff(request), planning.lesson_for(staff(request), choices))
        return Response(SessionSerializer(session).data, 201)
