from typing import Any

import msgspec
from django.http import HttpResponse, StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.files import FILE, FileView
from api.parsing import queried, validated
from api.schema import respond, shape
from api.v1.clients import DaysSerializer
from debrief.downloading import attachment, streamed
from records.models import Retention
from records.oversight import overview, retention
from records.oversight.trail import Line, Search

PAGE = 100


class TrailSerializer(serializers.Serializer[Any]):
    staff = serializers.IntegerField(required=False)
    student = serializers.CharField(required=False, help_text="A name or an id.")
    request = serializers.UUIDField(required=False, help_text="An open one, to unseal its student.")
    first_day = serializers.DateField(required=False)
    last_day = serializers.DateField(required=False)


class TrailPageSerializer(TrailSerializer):
    before = serializers.IntegerField(default=None, help_text="The last id of the page before.")


class PolicySerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        """Months for each kind. Null keeps it for good."""
        return {
            kind: serializers.IntegerField(default=None, allow_null=True, help_text=label)
            for kind, label in Retention.Kind.choices
        }


class Trail(APIView):
    @extend_schema(parameters=[TrailPageSerializer], responses={200: shape(list[Line], "Audit")})
    def get(self, request: Request) -> Response:
        """The newest hundred entries that match."""
        filters = queried(TrailPageSerializer, request)
        before, search = filters.pop("before"), Search(staff(request), **filters)
        return respond(search.lines(search.before(before)[:PAGE]))


class TrailFile(FileView):
    @extend_schema(parameters=[TrailSerializer], responses=FILE)
    def get(self, request: Request) -> StreamingHttpResponse:
        return streamed(*Search(staff(request), **queried(TrailSerializer, request)).export())


class OverviewFile(FileView):
    @extend_schema(parameters=[DaysSerializer], responses=FILE)
    def get(self, request: Request, extension: str) -> HttpResponse:
        """Totals by month, with small groups suppressed, in any format that a report has."""
        days = queried(DaysSerializer, request)
        return attachment(*overview.overview_file(staff(request), extension, **days))


class Policy(APIView):
    serializer_class = PolicySerializer

    def get(self, request: Request) -> Response:
        return Response(PolicySerializer(retention.policy_of(staff(request))).data)

    def put(self, request: Request) -> Response:
        """Deleting whatever is past it starts at once, so preview it first."""
        retention.set_policy(staff(request), validated(PolicySerializer, request))
        return self.get(request)


class PolicyPreview(APIView):
    @extend_schema(request=PolicySerializer, responses={200: shape(dict[str, retention.Due])})
    def post(self, request: Request) -> Response:
        """What a policy would delete now. It saves nothing."""
        due = retention.preview(staff(request), validated(PolicySerializer, request))
        return Response(msgspec.to_builtins(due))
