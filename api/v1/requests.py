from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.files import FILE, FileView
from api.parsing import validated
from debrief.downloading import attachment
from records.models import Disclosure, RecordsRequest
from records.oversight import erasing, possible_mentions, releasing, requesting


class RecordsRequestSerializer(serializers.ModelSerializer[RecordsRequest]):
    waiting_for = serializers.SerializerMethodField(
        help_text="Who has yet to decide whether words name the erased student, and how many."
    )

    class Meta:
        model = RecordsRequest
        fields = [
            "id", "kind", "name", "requester", "reason", "due_on", "opened_by", "opened_at",
            "closed_at", "is_open", "holding", "waiting_for",
        ]  # fmt: skip

    def get_waiting_for(self, request: RecordsRequest) -> dict[str, int]:
        return (
            possible_mentions.readers_of(request) if getattr(request, "unfinished", False) else {}
        )


class ChildSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="The student's full name.")
    external_id = serializers.CharField(default="", allow_blank=True)


class OpeningSerializer(ChildSerializer):
    kind = serializers.ChoiceField(RecordsRequest.Kind.choices)
    requester = serializers.CharField(default="", help_text="Not for an emergency.")
    due_on = serializers.DateField(default=None, help_text="A copy needs one.")
    reason = serializers.CharField(default="", help_text="An emergency needs one.")


class CandidateSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="student.pk")
    name = serializers.CharField(source="student.name")
    external_id = serializers.CharField(source="student.external_id")
    included = serializers.BooleanField(allow_null=True)
    where = serializers.ListField(child=serializers.CharField())


class ConfirmationSerializer(serializers.Serializer[Any]):
    students = serializers.ListField(child=serializers.UUIDField(), max_length=100)


class HoldSerializer(serializers.Serializer[Any]):
    holding = serializers.BooleanField()


class RedactionSerializer(serializers.Serializer[Any]):
    redactions = serializers.ListField(child=serializers.CharField(), default=list)
    left_out = serializers.ListField(child=serializers.CharField(), default=list)


class PacketSerializer(RedactionSerializer):
    parts = serializers.DictField(child=serializers.CharField(), help_text="Titles, by key.")
    blocks = serializers.ListField(child=serializers.DictField())


class ReleaseSerializer(serializers.Serializer[Any]):
    recipient = serializers.CharField()
    keep_hold = serializers.BooleanField(default=False)


class DisclosureSerializer(serializers.ModelSerializer[Disclosure]):
    class Meta:
        model = Disclosure
        fields = ["request", "released_by", "released_at", "recipient", "digest"]


class MentionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(source="question.key")
    where = serializers.CharField(source="question.where")
    text = serializers.CharField()
    word = serializers.CharField(source="question.word")
    sure = serializers.BooleanField(source="question.certain", help_text="It is certainly them.")


class ErasurePlanSerializer(serializers.Serializer[Any]):
    counts = serializers.DictField(child=serializers.IntegerField())
    mentions = MentionSerializer(many=True)
    private_mentions = serializers.IntegerField(help_text="Certain ones that you may not read.")
    waiting = serializers.IntegerField(help_text="Possible ones that other staff will decide.")
    held = serializers.BooleanField()


class ErasureSerializer(serializers.Serializer[Any]):
    mentions = serializers.ListField(
        child=serializers.CharField(), default=None, help_text="By default, the sure ones."
    )
    not_names = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Any in neither list waits."
    )


class RequestList(ListAPIView[RecordsRequest]):
    serializer_class = RecordsRequestSerializer
    queryset = RecordsRequest.objects.none()

    def get_queryset(self) -> QuerySet[RecordsRequest]:
        return requesting.requests_of(staff(self.request))

    @extend_schema(request=OpeningSerializer, responses={201: RecordsRequestSerializer})
    def post(self, request: Request) -> Response:
        """Open a records request, an erasure or emergency access. Any therapist is told."""
        opened = requesting.open_request(staff(request), **validated(OpeningSerializer, request))
        return Response(RecordsRequestSerializer(opened).data, 201)


class RequestDetail(APIView):
    serializer_class = RecordsRequestSerializer

    def get(self, request: Request, request_id: UUID) -> Response:
        found = requesting.get_request(staff(request), request_id)
        return Response(RecordsRequestSerializer(found).data)

    @extend_schema(request=HoldSerializer)
    def patch(self, request: Request, request_id: UUID) -> Response:
        """Lift or renew a closed request's hold."""
        requesting.set_hold(staff(request), request_id, **validated(HoldSerializer, request))
        return self.get(request, request_id)

    def delete(self, request: Request, request_id: UUID) -> Response:
        """Close it with nothing done. It stays in the list."""
        requesting.close(staff(request), request_id)
        return Response(status=204)


class Matches(APIView):
    @extend_schema(responses=CandidateSerializer(many=True))
    def get(self, request: Request, request_id: UUID) -> Response:
        found = requesting.candidates(staff(request), request_id)
        return Response(CandidateSerializer(found, many=True).data)

    @extend_schema(request=ChildSerializer, responses=CandidateSerializer(many=True))
    def post(self, request: Request, request_id: UUID) -> Response:
        """Look under another name or id."""
        requesting.look_further(staff(request), request_id, **validated(ChildSerializer, request))
        return self.get(request, request_id)

    @extend_schema(request=ConfirmationSerializer, responses=CandidateSerializer(many=True))
    def put(self, request: Request, request_id: UUID) -> Response:
        """Say which of them are this student."""
        requesting.confirm(staff(request), request_id, **validated(ConfirmationSerializer, request))
        return self.get(request, request_id)


class PacketDetail(APIView):
    @extend_schema(responses=PacketSerializer)
    def get(self, request: Request, request_id: UUID) -> Response:
        """The preview, which has to be fetched before a release."""
        packet = releasing.preview(staff(request), request_id)
        asked = requesting.get_request(staff(request), request_id)
        parts = {part.key: part.title for part in packet.parts}
        blocks = msgspec.to_builtins(packet.document.blocks)
        return Response({**RedactionSerializer(asked).data, "parts": parts, "blocks": blocks})

    @extend_schema(request=RedactionSerializer, responses=PacketSerializer)
    def put(self, request: Request, request_id: UUID) -> Response:
        releasing.redact(staff(request), request_id, **validated(RedactionSerializer, request))
        return self.get(request, request_id)


class Release(APIView):
    @extend_schema(request=ReleaseSerializer, responses={201: DisclosureSerializer})
    def post(self, request: Request, request_id: UUID) -> Response:
        made = releasing.release(
            staff(request), request_id, **validated(ReleaseSerializer, request)
        )
        return Response(DisclosureSerializer(made).data, 201)


class PacketFile(FileView):
    @extend_schema(responses=FILE)
    def get(self, request: Request, request_id: UUID, extension: str) -> HttpResponse:
        """A released packet, as `pdf` or `docx`."""
        return attachment(*releasing.packet_file(staff(request), request_id, extension))


class Erasure(APIView):
    @extend_schema(responses=ErasurePlanSerializer)
    def get(self, request: Request, request_id: UUID) -> Response:
        """What would go, and where others have named them."""
        return Response(ErasurePlanSerializer(erasing.plan(staff(request), request_id)).data)

    @extend_schema(request=ErasureSerializer, responses=RecordsRequestSerializer)
    def post(self, request: Request, request_id: UUID) -> Response:
        """Erase the student. It cannot be undone."""
        done = erasing.erase(staff(request), request_id, **validated(ErasureSerializer, request))
        return Response(RecordsRequestSerializer(done).data)


class DisclosureList(ListAPIView[Disclosure]):
    serializer_class = DisclosureSerializer
    queryset = Disclosure.objects.none()

    def get_queryset(self) -> QuerySet[Disclosure]:
        return releasing.disclosures(staff(self.request))
