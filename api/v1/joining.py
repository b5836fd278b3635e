from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import IsPlayer, staff
from api.parsing import validated
from api.v1.sessions import SessionSerializer, SwitchSerializer
from sessions_app import joining, network
from sessions_app.actors import Player
from sessions_app.models import Session


class ListedNameSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    free = serializers.BooleanField(help_text="If not, claiming it waits for approval.")


class ClaimSerializer(serializers.Serializer[Any]):
    participant = serializers.IntegerField()


class SeatKeySerializer(ClaimSerializer):
    key = serializers.CharField()
    status = serializers.CharField(help_text="`active`, or `waiting` for the facilitator.")


class OwnSeatSerializer(ClaimSerializer):
    session = SessionSerializer(allow_null=True, help_text="Null while waiting for approval.")


class NetworkSerializer(SwitchSerializer):
    addresses = serializers.ListField(child=serializers.CharField(), read_only=True)


class Join(APIView):
    authentication_classes = []
    permission_classes = []

    @extend_schema(responses=ListedNameSerializer(many=True))
    def get(self, request: Request, code: str) -> Response:
        """The names that a code may claim."""
        names = joining.look_up(code, request.META["REMOTE_ADDR"])
        return Response(ListedNameSerializer(names, many=True).data)

    @extend_schema(request=ClaimSerializer, responses={201: SeatKeySerializer})
    def post(self, request: Request, code: str) -> Response:
        """Claim a name, and get the key to send as `Authorization: Seat <key>`."""
        participant = validated(ClaimSerializer, request)["participant"]
        device, key = joining.claim(code, participant, request.META["REMOTE_ADDR"])
        return Response({"participant": participant, "key": key, "status": device.status}, 201)


class OwnSeat(APIView):
    permission_classes = [IsPlayer]
    serializer_class = OwnSeatSerializer

    @property
    def player(self) -> Player:
        assert isinstance(self.request.auth, Player)
        return self.request.auth

    def get(self, request: Request) -> Response:
        """Who this key speaks for, and their session's stage and clock."""
        session = Session.objects.visible_to(self.player).first()
        seat = {"participant": self.player.participant_id, "session": session}
        return Response(OwnSeatSerializer(seat).data)

    def delete(self, request: Request) -> Response:
        """Leave the session."""
        joining.remove_device(self.player, self.player.session_id, self.player.device_id)
        return Response(status=204)


class Network(APIView):
    serializer_class = NetworkSerializer

    def get(self, request: Request) -> Response:
        """Whether other devices may reach this server, and where."""
        return Response({"open": network.is_open(), "addresses": network.addresses()})

    def put(self, request: Request) -> Response:
        network.set_open(staff(request), validated(NetworkSerializer, request)["open"])
        return self.get(request)
