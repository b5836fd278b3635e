from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import staff
from people.models import Mail
from people.services import status


class ServiceSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="mail, google, microsoft or redis.")
    state = serializers.CharField(help_text="off, untried, working or failing.")
    problem = serializers.CharField(help_text="A short name for the last problem, or empty.")
    advice = serializers.CharField(help_text="What to do about it.")
    code = serializers.CharField(help_text="The service's own code for it, or empty.")
    failed_at = serializers.DateTimeField(allow_null=True)


class MailSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    staff = serializers.IntegerField(source="staff_id")
    kind = serializers.CharField(help_text=", ".join(Mail.Kind.values))
    address = serializers.CharField()
    status = serializers.CharField(help_text=", ".join(Mail.Status.values))
    problem = serializers.CharField()
    advice = serializers.CharField()
    code = serializers.CharField()
    asked_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(help_text="When Aside stops trying.")


class Services(APIView):
    @extend_schema(responses=ServiceSerializer(many=True))
    def get(self, request: Request) -> Response:
        """How mail, sign-in providers and Redis are doing."""
        return Response(ServiceSerializer(status.services(staff(request)), many=True).data)


class MailList(ListAPIView[Mail]):
    """The last 30 days' mail. Reminders and word of a concern are listed only if they fail."""

    serializer_class = MailSerializer
    queryset = Mail.objects.none()

    def get_queryset(self) -> QuerySet[Mail]:
        return status.mail_of(staff(self.request))


class TestMail(APIView):
    @extend_schema(request=None, responses={202: MailSerializer})
    def post(self, request: Request) -> Response:
        """Queue a test mail to yourself. The list of mail says what became of it."""
        return Response(MailSerializer(status.send_test(staff(request))).data, 202)


class MailAgain(APIView):
    @extend_schema(request=None, responses={202: MailSerializer})
    def post(self, request: Request, mail_id: int) -> Response:
        """Queue a new mail in place of one that failed."""
        return Response(MailSerializer(status.try_again(staff(request), mail_id)).data, 202)
