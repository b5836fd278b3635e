from typing import Any, get_args
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import validated
from api.v1.groups import NamesSerializer
from sessions_app import attendance, joining, tabling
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
    attendance = serializers.ChoiceField(get_args(attendance.Attendance))


class PlaceSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()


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

    @extend_schema(request=NamesSerializer, responses=ParticipantSerializer(many=True))
    def post(self, request: Request, session_id: UUID) -> Response:
        """Add students who were not on the list, to the group as well."""
        attendance.add_latecomers(staff(request), session_id, **validated(NamesSerializer, request))
        return _roll_call(request, session_id)


class ParticipantDetail(APIView):
    @extend_schema(request=AttendanceSerializer, responses={204: None})
    def put(self, request: Request, session_id: UUID, participant_id: int) -> Response:
        """Mark a student here, absent or as having left. Someone who arrives is given a seat."""
        fields = validated(AttendanceSerializer, request)
        attendance.mark(staff(request), session_id, participant_id, **fields)
        return Response(status=204)


class ParticipantTable(APIView):
    @extend_schema(request=PlaceSerializer, responses={204: None})
    def put(self, request: Request, session_id: UUID, participant_id: int) -> Response:
        """Move a student to another table."""
        fields = validated(PlaceSerializer, request)
        tabling.move_to_table(staff(request), session_id, participant_id, **fields)
        return Response(status=204)


class Regroup(APIView):
    @extend_schema(request=GroupingSerializer, responses=ParticipantSerializer(many=True))
    def post(self, request: Request, session_id: UUID) -> Response:
        """Take attendance and make balanced tables, before play."""
        tabling.regroup(staff(request), session_id, **validated(GroupingSerializer, request))
        return _roll_call(request, session_id)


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
