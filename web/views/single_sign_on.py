"""OpenID Connect. Authlib checks the state, the nonce, and the token's signature and claims."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from people import identities
from people.models import Staff
from people.refusals import Refused
from web import signing_in
from web.gate import open_to
from web.identity import StaffRequest

ONWARD = "sso_onward"


@open_to("signed_out")
def begin(request: HttpRequest, provider: str) -> HttpResponse:
    request.session[ONWARD] = signing_in.onward(request)
    back = request.build_absolute_uri(reverse("sso-back", args=[provider]))
    with _client(provider) as client:
        response: HttpResponse = client.authorize_redirect(request, back, prompt="select_account")
    return response


@open_to("signed_out")
def come_back(request: HttpRequest, provider: str) -> HttpResponse:
    """For someone who is signed in already, this connects the account."""
    with _client(provider) as client:
        claims = client.authorize_access_token(request).get("userinfo")
    if not claims:
        raise _failed(provider)
    if isinstance(request.user, Staff):
        identities.connect(request.user, provider, claims)
        messages.success(request, _("You can now sign in with that account."))
        return redirect("settings")
    staff = identities.recognise(provider, claims)
    return signing_in.proceed(request, staff, request.session.get(ONWARD, "/"))


@require_POST
def disconnect(request: StaffRequest, provider: str) -> HttpResponse:
    identities.disconnect(request.user, provider)
    return redirect("settings")


@contextmanager
def _client(name: str) -> Iterator[Any]:
    if name not in settings.SINGLE_SIGN_ON:
        raise Http404
    # Here, so that a server with no provider never loads them.
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.django_client import OAuth
    from requests import RequestException

    provider = settings.SINGLE_SIGN_ON[name]
    try:
        yield OAuth().register(
            name,
            client_id=provider.client_id,
            client_secret=provider.secret,
            server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email",
                "code_challenge_method": "S256",
                "default_timeout": 10,
            },
        )
    except (AuthlibBaseError, RequestException) as error:
        raise _failed(name) from error


def _failed(provider: str) -> Refused:
    message = _("Signing in with %s didn’t work. Try again, or use your password.")
    return Refused(message % settings.SINGLE_SIGN_ON[provider].label, "provider")
