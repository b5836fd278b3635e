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
from people.outages import OUTAGES
from people.refusals import Refused
from people.services import sign_ins
from people.services.problems import Problem, is_about_a_certificate, oauth_code
from web import signing_in
from web.gate import open_to
from web.identity import StaffRequest

ONWARD = "sso_onward"
PATIENCE_SECONDS = 5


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
        is_ours = client.framework.get_state_data(request.session, request.GET.get("state"))
        claims = _claims(client, request, provider) if is_ours else None
    if claims is None:  # an old tab or a stranger's link, which says nothing about the provider
        Problem("stale").log(provider)
        raise _failed(provider)
    sign_ins.worked(provider)
    if isinstance(request.user, Staff):
        identities.connect(request.user, provider, claims)
        messages.success(request, _("You can now sign in with that account."))
        return redirect("settings")
    try:
        staff = identities.recognise(provider, claims)
    except Refused as refusal:
        sign_ins.failed(
            provider, Problem("unvouched" if refusal.code == "unvouched" else "unknown")
        )
        raise
    return signing_in.proceed(request, staff, request.session.get(ONWARD, "/"))


@require_POST
def disconnect(request: StaffRequest, provider: str) -> HttpResponse:
    identities.disconnect(request.user, provider)
    return redirect("settings")


def _claims(client: Any, request: HttpRequest, provider: str) -> Any:
    issuer = client.load_server_metadata()["issuer"]
    # Google's own tokens may leave the scheme out.
    issuers = [issuer, issuer.partition("://")[2]] if provider == "google" else [issuer]
    options = {"iss": {"values": issuers}}
    claims = client.authorize_access_token(request, claims_options=options)["userinfo"]
    if not (isinstance(claims["sub"], str) and 0 < len(claims["sub"]) <= 255):
        raise ValueError("OpenID Connect allows no such subject")
    return claims


@contextmanager
def _client(name: str) -> Iterator[Any]:
    if name not in settings.SINGLE_SIGN_ON:
        raise Http404
    if sign_ins.is_resting(name):
        raise _failed(name)
    # Here, so that a server with no provider never loads it.
    from authlib.integrations.django_client import OAuth

    from people.services.oauth import Session

    provider = settings.SINGLE_SIGN_ON[name]
    try:
        client = OAuth().register(
            name,
            client_id=provider.client_id,
            client_secret=provider.secret,
            server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email",
                "code_challenge_method": "S256",
                "default_timeout": PATIENCE_SECONDS,
            },
        )
        client.client_cls = Session
        yield client
    except OUTAGES:
        raise
    except Exception as error:  # an odd answer can fail in any way
        sign_ins.failed(name, _problem(error))
        raise _failed(name) from error


def _problem(error: Exception) -> Problem:
    import requests
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.base_client.errors import InvalidIDTokenError

    if is_about_a_certificate(error):
        return Problem("certificate")
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return Problem("unreachable")
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return Problem("answer", f"HTTP {error.response.status_code}")
    if isinstance(error, InvalidIDTokenError):
        return Problem("token", oauth_code(error))
    if isinstance(error, AuthlibBaseError):
        names = {
            "invalid_client": "client",
            "unauthorized_client": "client",
            "access_denied": "denied",
        }
        return Problem(names.get(str(error.error), "refused"), oauth_code(error))
    return Problem("answer", type(error).__name__)


def _failed(provider: str) -> Refused:
    message = _("Signing in with %s didn’t work. Try again, or use your password.")
    return Refused(message % settings.SINGLE_SIGN_ON[provider].label, "provider")
