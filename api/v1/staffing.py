from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from api.parsing import validated
from api.v1.services import MailSerializer
from people import addresses, notices, organisations, staffing
from people.models import Group, Notice, Organisation, Role, Staff
from records.oversight import departures


class RolesSerializer(serializers.Serializer[Any]):
    roles = serializers.ListField(child=serializers.ChoiceField(Role.choices))


class StaffSerializer(RolesSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    email = serializers.EmailField()
    new_email = serializers.CharField(help_text="Waiting for them to confirm it, or empty.")
    is_active = serializers.BooleanField()
    is_invited = serializers.BooleanField()


class InviteSerializer(RolesSerializer):
    name = serializers.CharField()
    email = serializers.EmailField(max_length=254)


class HandoverSerializer(serializers.Serializer[Any]):
    staff = StaffSerializer()
    link = serializers.CharField(allow_null=True, help_text="Null if only its owner may see it.")
    mailed = serializers.BooleanField(help_text="Whether a mail has been queued.")
    mail = MailSerializer(allow_null=True, help_text="The list of mail says what becomes of it.")


class ActiveSerializer(serializers.Serializer[Any]):
    active = serializers.BooleanField()


class ReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(default="", help_text="It is logged, and shown to them.")


class TheirAddressSerializer(ReasonSerializer):
    email = serializers.EmailField(max_length=254)


class TransferSerializer(ReasonSerializer):
    to = serializers.IntegerField()
    kinds = serializers.ListField(child=serializers.ChoiceField(Group.Kind.choices))


class RulesSerializer(serializers.ModelSerializer[Organisation]):
    class Meta:
        model = Organisation
        fields = ["needs_second_factor", "reviews_everything"]
        extra_kwargs = {field: {"required": True} for field in fields}


class NoticeSerializer(serializers.ModelSerializer[Notice]):
    class Meta:
        model = Notice
        fields = ["at", "by", "kind", "student", "reason"]


class StaffList(ListAPIView[Staff]):
    serializer_class = StaffSerializer
    queryset = Staff.objects.none()

    def get_queryset(self) -> QuerySet[Staff]:
        return staffing.staff_of(staff(self.request))

    @extend_schema(request=InviteSerializer, responses={201: HandoverSerializer})
    def post(self, request: Request) -> Response:
        """Invite someone."""
        handover = staffing.invite(staff(request), **validated(InviteSerializer, request))
        return Response(HandoverSerializer(handover).data, 201)


class StaffDetail(APIView):
    @extend_schema(request=RolesSerializer, responses=StaffSerializer)
    def put(self, request: Request, staff_id: int) -> Response:
        saved = staffing.set_roles(staff(request), staff_id, **validated(RolesSerializer, request))
        return Response(StaffSerializer(saved).data)

    @extend_schema(request=ActiveSerializer, responses=StaffSerializer)
    def patch(self, request: Request, staff_id: int) -> Response:
        """Deactivate or reactivate them."""
        wanted = validated(ActiveSerializer, request)
        return Response(
            StaffSerializer(departures.set_active(staff(request), staff_id, **wanted)).data
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, staff_id: int) -> Response:
        """Withdraw an invitation that has not been accepted."""
        staffing.withdraw_invitation(staff(request), staff_id)
        return Response(status=204)


class Link(APIView):
    @extend_schema(request=ReasonSerializer, responses={201: HandoverSerializer})
    def post(self, request: Request, staff_id: int) -> Response:
        """A password link that ends earlier ones. It needs a reason, unless they are invited."""
        handover = staffing.new_link(
            staff(request), staff_id, **validated(ReasonSerializer, request)
        )
        return Response(HandoverSerializer(handover).data, 201)


class TheirAddress(APIView):
    @extend_schema(request=TheirAddressSerializer, responses=HandoverSerializer)
    def put(self, request: Request, staff_id: int) -> Response:
        """Ask them, with a reason, to confirm a new address. An invitation moves to it at once."""
        wanted = validated(TheirAddressSerializer, request)
        handover = addresses.change_for(staff(request), staff_id, **wanted)
        return Response(HandoverSerializer(handover).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, staff_id: int) -> Response:
        """Cancel a change that is waiting."""
        addresses.cancel(staff(request), staffing.get_staff(staff(request), staff_id).pk)
        return Response(status=204)


class RemoveFactor(APIView):
    @extend_schema(request=ReasonSerializer, responses={204: None})
    def post(self, request: Request, staff_id: int) -> Response:
        """Remove their second factor."""
        why = validated(ReasonSerializer, request)
        staffing.remove_second_factor(staff(request), staff_id, **why)
        return Response(status=204)


class Transfer(APIView):
    @extend_schema(request=TransferSerializer, responses={204: None})
    def post(self, request: Request, staff_id: int) -> Response:
        """Give their classes, their caseload or both to someone else. Refused if there is none."""
        departures.transfer(staff(request), staff_id, **validated(TransferSerializer, request))
        return Response(status=204)


class Rules(APIView):
    serializer_class = RulesSerializer

    def get(self, request: Request) -> Response:
        return Response(RulesSerializer(staff(request).organisation).data)

    def put(self, request: Request) -> Response:
        organisations.set_rules(staff(request), **validated(RulesSerializer, request))
        return self.get(request)


class NoticeList(ListAPIView[Notice]):
    """Each time that an admin reached your records or account."""

    serializer_class = NoticeSerializer
    queryset = Notice.objects.none()

    def get_queryset(self) -> QuerySet[Notice]:
        return notices.notices_of(staff(self.request))
