"""From a first factor, through any second, to being signed in."""

import time

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from people import audit
from people.models import Action, Staff
from web import idle

HALF_WAY = "half_way"
HALF_WAY_SECONDS = 600


def onward(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    return (
        wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "/"
    )


def proceed(request: HttpRequest, staff: Staff, to: str = "/") -> HttpResponse:
    if not (staff.totp_secret or staff.owes_second_factor):
        return complete(request, staff, redirect(to))
    request.session.flush()
    request.session[HALF_WAY] = [staff.pk, staff.get_session_auth_hash(), time.time(), to]
    return idle.lock(redirect("sign-in-code" if staff.totp_secret else "second-factor"))


def half_way(request: HttpRequest) -> tuple[Staff | None, str]:
    """Who has passed their first factor, and where they were going."""
    staff_id, password, since, to = request.session.get(HALF_WAY, [None, "", 0, "/"])
    staff = Staff.objects.filter(pk=staff_id, is_active=True).first()
    fresh = time.time() - since < HALF_WAY_SECONDS
    return staff if staff and fresh and staff.get_session_auth_hash() == password else None, to


def complete(request: HttpRequest, staff: Staff, response: HttpResponse) -> HttpResponse:
    request.session.flush()
    login(request, staff)
    request.session.set_expiry(timezone.now() + settings.SIGN_IN_LASTS)
    audit.record(staff, Action.SIGN_IN)
    return idle.keep_awake(request, response)
