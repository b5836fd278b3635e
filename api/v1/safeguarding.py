from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import validated
from records.safeguarding import policy


class SafeguardingSerializer(serializers.Serializer[Any]):
    safety_phrases = serializers.ListField(child=serializers.CharField())
    unkind_phrases = serializers.ListField(child=serializers.CharField())
    escalate_minutes = serializers.IntegerField(
        help_text="How long a `safety` or `asked` concern may be unread before the lead gets it."
    )


class TrialSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    name = serializers.CharField(default="", help_text="A name to treat as on the class list.")


class TrialResultSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(allow_null=True, help_text="`safety`, `unkind`, or null.")
    topic = serializers.CharField(allow_null=True)


class Policy(APIView):
    serializer_class = SafeguardingSerializer

    def get(self, request: Request) -> Response:
        """The school's own phrases, and when a concern is escalated."""
        found = policy.policy_of(staff(request))
        return Response(
            {
                "safety_phrases": found.safety_phrases.splitlines(),
                "unkind_phrases": found.unkind_phrases.splitlines(),
                "escalate_minutes": found.escalate_minutes,
            }
        )

    def put(self, request: Request) -> Response:
        policy.set_policy(staff(request), **validated(SafeguardingSerializer, request))
        return self.get(request)


class Trial(APIView):
    @extend_schema(request=TrialSerializer, responses=TrialResultSerializer)
    def post(self, request: Request) -> Response:
        """What screening would do with a sentence. Nothing is stored, and nobody is told."""
        found = policy.trial(staff(request), **validated(TrialSerializer, request))
        return Response({"kind": found and found.kind, "topic": found and found.topic})
