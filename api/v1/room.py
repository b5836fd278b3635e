"""Looking after a table: what any student may do, and what the console does."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import actor, staff
from api.parsing import request_id, validated
from api.schema import IDEMPOTENCY_KEY
from api.v1.tables import TABLE, AtTable
from debrief.skips import skip_moments
from sessions_app import moderating, pairing, playing, safety
from sessions_app.access import get_session
from sessions_app.log.snapshot import TableRef
from sessions_app.models import Pairing


class SkipSerializer(serializers.Serializer[Any]):
    what = serializers.ChoiceField(["line", "scene", "moments"])
    seen = serializers.IntegerField(
        required=False, help_text="The last line that the student saw, so that no later one goes."
    )


class PassSerializer(serializers.Serializer[Any]):
    seat = serializers.CharField()


class StepOutSerializer(serializers.Serializer[Any]):
    out = serializers.BooleanField()


class LineSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField(help_text="A line of the table's log that has words.")


class MessageSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(allow_blank=True, help_text="Blank takes the last one down.")
    table = serializers.IntegerField(required=False, help_text="Leave it out for everyone.")


class PairingSerializer(serializers.ModelSerializer[Pairing]):
    class Meta:
        model = Pairing
        fields = ["id", "code", "created_at"]


class TableAction(AtTable):
    def run(self, operation: Callable[..., object], **fields: Any) -> Response:
        ref = TableRef(self.kwargs["session_id"], self.kwargs["number"])
        operation(actor(self.request), ref, **fields)
        return self.current(playing.look(actor(self.request), ref))


class TablePause(TableAction):
    @extend_schema(request=None, responses=TABLE)
    def post(self, request: Request, **route: Any) -> Response:
        """Pause this table. Anyone at it may, and a student is not recorded."""
        return self.run(safety.pause_table)

    @extend_schema(responses=TABLE)
    def delete(self, request: Request, **route: Any) -> Response:
        """Restart it, as the facilitator."""
        return self.run(safety.resume_table)


class Skip(TableAction):
    @extend_schema(request=SkipSerializer, responses=TABLE, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request, **route: Any) -> Response:
        """Hide the last thing typed, or close the scene and hide all of it.

        In the debrief, `moments` hides the words that the table is being asked about.
        """
        fields = validated(SkipSerializer, request)
        if fields["what"] == "moments":
            return self.run(skip_moments)
        return self.run(safety.skip, request_id=request_id(request), **fields)


class Pass(TableAction):
    @extend_schema(request=PassSerializer, responses=TABLE)
    def post(self, request: Request, **route: Any) -> Response:
        """Give up a turn, or ask not to be called on in this scene."""
        return self.run(safety.pass_for_now, **validated(PassSerializer, request))


class StepOut(TableAction):
    @extend_schema(request=StepOutSerializer, responses=TABLE)
    def put(self, request: Request, **route: Any) -> Response:
        """Step out for a while, or come back."""
        return self.run(safety.step_out, **validated(StepOutSerializer, request))


class Bookmark(TableAction):
    @extend_schema(request=None, responses=TABLE)
    def post(self, request: Request, **route: Any) -> Response:
        """Mark the last move for the debrief."""
        return self.run(safety.bookmark)


class Hide(TableAction):
    @extend_schema(request=LineSerializer, responses=TABLE)
    def post(self, request: Request, **route: Any) -> Response:
        """Take a line's words off every screen, the debrief and the reports."""
        return self.run(moderating.hide_line, **validated(LineSerializer, request))


class Shared(TableAction):
    @extend_schema(request=LineSerializer, responses=TABLE)
    def put(self, request: Request, **route: Any) -> Response:
        """Put a line on the projector."""
        return self.run(moderating.share_line, **validated(LineSerializer, request))

    @extend_schema(responses=TABLE)
    def delete(self, request: Request, **route: Any) -> Response:
        return self.run(moderating.share_line, line=None)


class TableSignal(TableAction):
    @extend_schema(responses=TABLE)
    def delete(self, request: Request, **route: Any) -> Response:
        """Mark the table's signal as seen."""
        return self.run(moderating.acknowledge)


class Messages(APIView):
    @extend_schema(request=MessageSerializer, responses={204: None})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Put a message at the top of students' screens."""
        moderating.send_message(staff(request), session_id, **validated(MessageSerializer, request))
        return Response(status=204)


class PairingList(APIView):
    @extend_schema(responses=PairingSerializer(many=True))
    def get(self, request: Request, session_id: UUID) -> Response:
        """Paired devices. One that still has a code has not been used."""
        pairings = get_session(staff(request), session_id).pairings.all()
        return Response(PairingSerializer(pairings, many=True).data)

    @extend_schema(request=None, responses={201: PairingSerializer})
    def post(self, request: Request, session_id: UUID) -> Response:
        """Make a one-time code, to type at `/pair` on a second device."""
        return Response(PairingSerializer(pairing.offer(staff(request), session_id)).data, 201)


class PairingDetail(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, session_id: UUID, pairing_id: int) -> Response:
        pairing.revoke(staff(request), session_id, pairing_id)
        return Response(status=204)
