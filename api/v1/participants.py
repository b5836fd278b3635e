from typing import Any, get_args
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.commanding import command_schema, send
from api.parsing import validated
from api.v1.groups import NamesSerializer
from commands import messages
from sessions_app import attendance
from sessions_app.models import Device, Participant


class DeviceSerializer(serializers.ModelSerializer[Device]):
    class Meta:
        model = Device
        fields = ["id", "status"]


class ParticipantSerializer(serializers.ModelSerializer[Participant]):
    roles = serializers.StringRelatedField[Any](source="seats", many=True)
    devices = DeviceSerializer(many=True)
    table = serializers.IntegerField(source="table.number", allow_null=True)

    class Meta:
        model = Participant
        fields = [
            "id", "student", "name", "absent", "arrived_at", "left_at", "stepped_out", "code",
            "table", "roles", "devices",
        ]  # fmt: skip


class AttendanceSerializer(serializers.Serializer[Any]):
    attendance = serializers.ChoiceField(get_args(attendance.Presence))


class LatecomerSerializer(NamesSerializer):
    names = serializers.CharField(default="", help_text="One name per line.")
    same = serializers.UUIDField(
        default=None, allow_null=True, help_text="After `already_listed`: it is this one."
    )


class PlaceSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField(source="table")


class GroupingSerializer(serializers.Serializer[Any]):
    absent = serializers.ListField(child=serializers.IntegerField(), default=list)
    tables = serializers.IntegerField(required=False, help_text="Otherwise, about five to each.")


def _roll_call(request: Request, session_id: UUID) -> Response:
    people = attendance.roll_call(staff(request), session_id)
    return Response(ParticipantSerializer(people, many=True).data)


class ParticipantList(APIView):
    @extend_schema(responses=ParticipantSerializer(many=True))
    def get(self, request: Request, session_id: UUID) -> Response:
        """The session's list, with devices that are in or waiting."""
        return _roll_call(request, session_id)

    @command_schema(request=LatecomerSerializer, responses=ParticipantSerializer(many=True))
    def post(self, request: Request, session_id: UUID) -> Response:
        """Add students who were not on the list, to the group as well."""
        send(request, messages.Enlist(**validated(LatecomerSerializer, request)))
        return _roll_call(request, session_id)


class ParticipantDetail(APIView):
    @command_schema(request=AttendanceSerializer, responses={204: None})
    def put(self, request: Request, session_id: UUID, participant_id: int) -> Response:
        """Mark a student here, absent or as having left. Someone who arrives is given a seat."""
        send(request, messages.Mark(participant_id, **validated(AttendanceSerializer, request)))
        return Response(status=204)


class ParticipantTable(APIView):
    @command_schema(request=PlaceSerializer, responses={204: None})
    def put(self, request: Request, session_id: UUID, participant_id: int) -> Response:
        """Move a student to another table."""
        send(request, messages.Place(participant_id, **validated(PlaceSerializer, request)))
        return Response(status=204)


class Regroup(APIView):
    @command_schema(request=GroupingSerializer, responses=ParticipantSerializer(many=True))
    def post(self, request: Request, session_id: UUID) -> Response:
        """Take attendance and make balanced tables, before play."""
        send(request, messages.Regroup(**validated(GroupingSerializer, request)))
        return _roll_call(request, session_id)


class DeviceDetail(APIView):
    @command_schema(responses={204: None})
    def delete(self, request: Request, session_id: UUID, device_id: int) -> Response:
        """Disconnect a device, or turn away one that is waiting."""
        send(request, messages.Remove(device_id))
        return Response(status=204)


class Admit(APIView):
    @command_schema(request=None, responses={204: None})
    def post(self, request: Request, session_id: UUID, device_id: int) -> Response:
        """Let a waiting device take over its name."""
        send(request, messages.Admit(device_id))
        return Response(status=204)
