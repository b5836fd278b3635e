"""Looking after a table: what any student may do, and what the console does."""

from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.commanding import command_schema, send
from api.parsing import validated
from api.v1.tables import TABLE, AtTable
from commands import messages
from sessions_app.access import get_session
from sessions_app.models import Pairing


class SkipSerializer(serializers.Serializer[Any]):
    what = serializers.ChoiceField(["line", "scene", "moments"])
    seen = serializers.IntegerField(
        required=False, help_text="The last line that the student saw, so that no later one goes."
    )


class PassSerializer(serializers.Serializer[Any]):
    seat = serializers.CharField(required=False, help_text="A student's own, if it is left out.")


class StepOutSerializer(serializers.Serializer[Any]):
    out = serializers.BooleanField()


class LineSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField(help_text="A line of the table's log that has words.")


class MessageSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(allow_blank=True, help_text="Blank takes the last one down.")
    table = serializers.IntegerField(
        source="to", required=False, help_text="Leave it out for everyone."
    )


class PairingSerializer(serializers.ModelSerializer[Pairing]):
    class Meta:
        model = Pairing
        fields = ["id", "code", "created_at"]


class TablePause(AtTable):
    @command_schema(request=None, responses=TABLE)
    def post(self, request: Request, **route: Any) -> Response:
        """Pause this table. Anyone at it may, and a student is not recorded."""
        return self.run(messages.Hold(True))

    @command_schema(responses=TABLE)
    def delete(self, request: Request, **route: Any) -> Response:
        """Restart it, as the facilitator."""
        return self.run(messages.Hold(False))


class Skip(AtTable):
    @command_schema(request=SkipSerializer, responses=TABLE)
    def post(self, request: Request, **route: Any) -> Response:
        """Hide the last thing typed, or close the scene and hide all of it.

        In the debrief, `moments` hides the words that the table is being asked about.
        """
        return self.run(messages.Skip(**validated(SkipSerializer, request)))


class Pass(AtTable):
    @command_schema(request=PassSerializer, responses=TABLE)
    def post(self, request: Request, **route: Any) -> Response:
        """Give up a turn, or ask not to be called on in this scene."""
        return self.run(messages.Pass(**validated(PassSerializer, request)))


class StepOut(AtTable):
    @command_schema(request=StepOutSerializer, responses=TABLE)
    def put(self, request: Request, **route: Any) -> Response:
        """Step out for a while, or come back."""
        return self.run(messages.StepOut(**validated(StepOutSerializer, request)))


class Bookmark(AtTable):
    @command_schema(request=None, responses=TABLE)
    def post(self, request: Request, **route: Any) -> Response:
        """Mark the last move for the debrief."""
        return self.run(messages.Bookmark())


class Hide(AtTable):
    @command_schema(request=LineSerializer, responses=TABLE)
    def post(self, request: Request, **route: Any) -> Response:
        """Take a line's words off every screen, the debrief and the reports."""
        return self.run(messages.Hide(**validated(LineSerializer, request)))


class Shared(AtTable):
    @command_schema(request=LineSerializer, responses=TABLE)
    def put(self, request: Request, **route: Any) -> Response:
        """Put a line on the projector."""
        return self.run(messages.Share(**validated(LineSerializer, request)))

    @command_schema(responses=TABLE)
    def delete(self, request: Request, **route: Any) -> Response:
        return self.run(messages.Share(None))


class TableSignal(AtTable):
    @command_schema(responses=TABLE)
    def delete(self, request: Request, **route: Any) -> Response:
        """Mark the table's signal as seen."""
        return self.run(messages.Seen())


class Messages(APIView):
    @command_schema(request=MessageSerializer, responses={204: None})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Put a message at the top of students' screens."""
        send(request, messages.Message(**validated(MessageSerializer, request)))
        return Response(status=204)


class PairingList(APIView):
    @extend_schema(responses=PairingSerializer(many=True))
    def get(self, request: Request, session_id: UUID) -> Response:
        """Paired devices. One that still has a code has not been used."""
        pairings = get_session(staff(request), session_id).pairings.all()
        return Response(PairingSerializer(pairings, many=True).data)

    @command_schema(request=None, responses={201: PairingSerializer})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Make a one-time code, to type at `/pair` on a second device."""
        made = get_object_or_404(Pairing, pk=send(request, messages.Pair()).made)
        return Response(PairingSerializer(made).data, 201)


class PairingDetail(APIView):
    @command_schema(responses={204: None})
    def delete(self, request: Request, session_id: UUID, pairing_id: int) -> Response:
        send(request, messages.Unpair(pairing_id))
        return Response(status=204)
