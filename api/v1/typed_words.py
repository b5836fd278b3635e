"""Everything typed in a session, and what its facilitator can do about any of it."""

from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.commanding import IDEMPOTENCY_KEY, command_schema, send
from api.schema import respond, shape
from api.v1.concerns import ConcernSerializer
from commands import messages
from debrief import concerns as answers
from debrief.typed_words import Section, everything_typed
from sessions_app.concerns import lines
from sessions_app.log.snapshot import TableRef

DONE = {204: None}
VERSION = OpenApiParameter("version", description="As `typed/` gave it. A stale one is refused.")


class TypedList(APIView):
    @extend_schema(responses={200: shape(list[Section], "Typed")})
    def get(self, request: Request, session_id: UUID) -> Response:
        """Every line and answer that was typed, hidden and undone ones too."""
        return respond(everything_typed(staff(request), session_id))


class HiddenLine(APIView):
    @command_schema(parameters=[VERSION, IDEMPOTENCY_KEY], responses=DONE)
    def delete(self, request: Request, session_id: UUID, number: int, line: int) -> Response:
        """Bring back a line that was hidden, skipped or held back."""
        send(request, messages.Hide(line, False, request.query_params.get("version")))
        return Response(status=204)


class LineConcern(APIView):
    @extend_schema(request=None, responses={201: ConcernSerializer})
    def post(self, request: Request, session_id: UUID, number: int, line: int) -> Response:
        """Hide a line that screening missed, and raise a concern about it."""
        raised = lines.flag(staff(request), TableRef(session_id, number), line)
        return Response(ConcernSerializer(raised).data, 201)


class HiddenAnswer(APIView):
    @command_schema(request=None, responses=DONE)
    def put(self, request: Request, session_id: UUID, answer_id: UUID) -> Response:
        """Take an answer off every screen but its writer's, and out of the reports."""
        send(request, messages.HideAnswer(answer_id))
        return Response(status=204)

    @command_schema(parameters=[VERSION, IDEMPOTENCY_KEY], responses=DONE)
    def delete(self, request: Request, session_id: UUID, answer_id: UUID) -> Response:
        """Bring it back."""
        send(request, messages.HideAnswer(answer_id, False, request.query_params.get("version")))
        return Response(status=204)


class AnswerConcern(APIView):
    @extend_schema(request=None, responses={201: ConcernSerializer})
    def post(self, request: Request, session_id: UUID, answer_id: UUID) -> Response:
        """Hide an answer that screening missed, and raise a concern about it."""
        raised = answers.flag(staff(request), session_id, answer_id)
        return Response(ConcernSerializer(raised).data, 201)
