from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.authentication import IsPrivate, staff
from api.parsing import validated
from people import accounts, addresses, organisations, tokens
from people.models import Organisation, Staff


class CredentialsSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=254)
    password = serializers.CharField(trim_whitespace=False)


class SignInSerializer(CredentialsSerializer):
    code = serializers.CharField(
        default="", help_text="From their second factor, if they have one."
    )


class SetupSerializer(CredentialsSerializer):
    key = serializers.CharField(help_text="The last part of the one-time link.")
    name = serializers.CharField()
    organisation = serializers.CharField()
    time_zone = serializers.CharField(default="UTC")


class NewAddressSerializer(CredentialsSerializer):
    key = serializers.CharField(default="", help_text="From the link mailed to the new address.")


class AddressSerializer(serializers.ModelSerializer[Staff]):
    class Meta:
        model = Staff
        fields = ["email", "new_email"]


class TokenSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()
    expiry = serializers.DateTimeField()


class OrganisationSerializer(serializers.ModelSerializer[Organisation]):
    class Meta:
        model = Organisation
        fields = ["name", "time_zone", "help_contact", "original_edition"]


def _new_token(owner: Staff) -> Response:
    record, token = tokens.issue_token(owner)
    return Response(TokenSerializer({"token": token, "expiry": record.expiry}).data, 201)


class Setup(APIView):
    authentication_classes = []
    permission_classes = [IsPrivate]

    @extend_schema(request=SetupSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Create the first account, and get a token for it."""
        return _new_token(accounts.create_first_account(**validated(SetupSerializer, request)))


class Tokens(APIView):
    authentication_classes = []
    permission_classes = [IsPrivate]

    @extend_schema(request=SignInSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Trade an email and password for a token."""
        return _new_token(accounts.check_credentials(**validated(SignInSerializer, request)))


class CurrentToken(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Revoke the token that made this request."""
        token: Any = request.auth
        tokens.revoke_token(staff(request), token.token_key)
        return Response(status=204)


class OwnAddress(APIView):
    @extend_schema(responses=AddressSerializer)
    def get(self, request: Request) -> Response:
        """The address that you sign in with, and any that is waiting for you to confirm it."""
        return Response(AddressSerializer(staff(request)).data)

    @extend_schema(request=NewAddressSerializer, responses=AddressSerializer)
    def put(self, request: Request) -> Response:
        """Change it. With a mail server, it waits until you call again with the mailed `key`."""
        addresses.change_own(staff(request), **validated(NewAddressSerializer, request))
        return self.get(request)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Cancel a change that is waiting."""
        addresses.cancel(staff(request), staff(request).pk)
        return Response(status=204)


class OrganisationDetail(APIView):
    serializer_class = OrganisationSerializer

    def get(self, request: Request) -> Response:
        return Response(OrganisationSerializer(staff(request).organisation).data)

    def put(self, request: Request) -> Response:
        organisations.update_organisation(
            staff(request), **validated(OrganisationSerializer, request)
        )
        return self.get(request)
