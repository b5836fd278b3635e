"""Staff pages lock when nobody has touched them for a while.

Being awake is a signed cookie that runs out. That costs no write, and every tab can see it go.
"""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse

COOKIE = "aside_awake"
LOCKS_AFTER = timedelta(minutes=15)


def is_awake(request: HttpRequest) -> bool:
    signed = request.get_signed_cookie(COOKIE, None, _salt(request), max_age=LOCKS_AFTER)
    return signed is not None


def keep_awake(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    response.set_signed_cookie(
        COOKIE,
        str(request.user.pk),
        _salt(request),
        max_age=LOCKS_AFTER,
        samesite="Lax",
        secure=request.is_secure(),
    )
    return response


def lock(response: HttpResponse) -> HttpResponse:
    response.delete_cookie(COOKIE)
    return response


def _salt(request: HttpRequest) -> str:
    return request.session.session_key or ""
