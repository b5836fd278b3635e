from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import queried, validated
from records import name_checks
from records.name_checks import About


class AboutSerializer(serializers.Serializer[Any]):
    client = serializers.UUIDField(default=None, help_text="Words in their goals.")
    session = serializers.UUIDField(default=None, help_text="Words in its report.")
    note = serializers.UUIDField(default=None, help_text="Words in that draft.")
    request = serializers.UUIDField(default=None, help_text="Words in its packet, for an admin.")


class NameQuestionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    where = serializers.CharField()
    before = serializers.CharField()
    word = serializers.CharField()
    after = serializers.CharField()
    answer = serializers.BooleanField(allow_null=True)


class NameCheckSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    why = serializers.CharField()
    questions = NameQuestionSerializer(many=True)


class NameAnswersSerializer(serializers.Serializer[Any]):
    answers = serializers.DictField(child=serializers.BooleanField(), help_text="True for a name.")


@extend_schema(parameters=[AboutSerializer], responses=NameCheckSerializer(many=True))
class NameChecks(APIView):
    def get(self, request: Request) -> Response:
        """Words that may be names. With no parameter, those that an erasure or packet waits for."""
        checks = name_checks.checks_for(staff(request), About(**queried(AboutSerializer, request)))
        return Response(NameCheckSerializer(checks, many=True).data)

    @extend_schema(request=NameAnswersSerializer)
    def patch(self, request: Request) -> Response:
        """Answer some of them, by key."""
        about = About(**queried(AboutSerializer, request))
        name_checks.decide(staff(request), about, **validated(NameAnswersSerializer, request))
        return self.get(request)
