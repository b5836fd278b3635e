from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import validated
from api.v1.groups import NamesSerializer
from sessions_app import attendance, joining
from sessions_app.models import Device, Participant


class DeviceSerializer(serializers.ModelSerializer[Device]):
    class Meta:
        model = Device
        fields = ["id", "status"]


class ParticipantSerializer(serializers.ModelSerializer[Participant]):
    roles = serializers.StringRelatedField[Any](source="seats", many=True)
    devices = DeviceSerializer(many=True)

    class Meta:
        model = Participant
        fields = ["id", "student", "name", "absent", "code", "roles", "devices"]


class AbsenceSerializer(serializers.Serializer[Any]):
    absent = serializers.BooleanField()


def _roll_call(request: Request, session_id: UUID) -> Response:
    people = attendance.roll_call(staff(request), session_id)
    return Response(ParticipantSerializer(people, many=True).data)


class ParticipantList(APIView):
    @extend_schema(responses=ParticipantSerializer(many=True))
    def get(self, request: Request, session_id: UUID) -> Response:
        """The session's list, with devices that are in or waiting."""
        return _roll_call(request, session_id)

    @extend_schema(request=NamesSerializer, responses=ParticipantSerializer(many=True))
    def post(self, request: Request, session_id: UUID) -> Response:
        """Add students who were not on the list, to the group as well."""
        attendance.add_latecomers(staff(request), session_id, **validated(NamesSerializer, request))
        return _roll_call(request, session_id)


class ParticipantDetail(APIView):
    @extend_schema(request=AbsenceSerializer, responses={204: None})
    def put(self, request: Request, session_id: UUID, participant_id: int) -> Response:
        """Mark a student absent, or here."""
        absent = validated(AbsenceSerializer, request)["absent"]
        attendance.mark_absent(staff(request), session_id, participant_id, absent)
        return Response(status=204)


class DeviceDetail(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, session_id: UUID, device_id: int) -> Response:
        """Disconnect a device, or turn away one that is waiting."""
        joining.remove_device(staff(request), session_id, device_id)
        return Response(status=204)


class Admit(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, session_id: UUID, device_id: int) -> Response:
        """Let a waiting device take over its name."""
        joining.admit(staff(request), session_id, device_id)
        return Response(status=204)
