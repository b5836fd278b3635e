from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import validated
from api.revisions import REVISION, revision_sent, with_revision
from api.schema import respond, shape
from debrief.frameworks import authoring, library
from debrief.frameworks.shapes import Framework
from sessions_app.access import get_session

FRAMEWORK = shape(Framework)
BODY = {"application/json": FRAMEWORK}


class FrameworkChoiceSerializer(serializers.Serializer[Any]):
    framework = serializers.CharField(help_text="An id from `/frameworks/`.")
    short = serializers.BooleanField(default=False)
    rest = serializers.BooleanField(default=True, help_text="The series' later sessions too.")


class FrameworkList(APIView):
    @extend_schema(operation_id="frameworks_list", responses={200: shape(list[Framework])})
    def get(self, request: Request) -> Response:
        """Aside's debrief frameworks, then your own."""
        return respond(library.browse(staff(request)))

    @extend_schema(request=BODY, responses={201: FRAMEWORK})
    def post(self, request: Request) -> Response:
        """Write a framework, or copy one by sending what GET gave."""
        return with_revision(authoring.write_framework(staff(request), request.data), 201)


class FrameworkDetail(APIView):
    @extend_schema(responses={200: FRAMEWORK})
    def get(self, request: Request, framework_id: str) -> Response:
        return with_revision(library.get_framework(staff(request), framework_id))

    @extend_schema(request=BODY, parameters=[REVISION], responses={200: FRAMEWORK})
    def put(self, request: Request, framework_id: str) -> Response:
        """Change one of your own. Sessions already opened keep the old words."""
        change = (request.data, revision_sent(request))
        return with_revision(authoring.edit_framework(staff(request), framework_id, *change))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, framework_id: str) -> Response:
        authoring.delete_framework(staff(request), framework_id)
        return Response(status=204)


class SessionFramework(APIView):
    @extend_schema(request=FrameworkChoiceSerializer, responses={200: FRAMEWORK})
    def put(self, request: Request, session_id: UUID) -> Response:
        """Choose a scheduled session's framework, and get it as that session will have it."""
        authoring.choose(
            staff(request), session_id, **validated(FrameworkChoiceSerializer, request)
        )
        return respond(library.for_session(get_session(staff(request), session_id)))
