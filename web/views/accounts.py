from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from people import accounts, passwords
from web import identity, idle, signing_in
from web.forms.accounts import EmailForm, NewPasswordForm, PasswordForm, SetupForm, SignInForm
from web.forms.submitting import posted, submit
from web.gate import open_to
from web.identity import StaffRequest


@open_to("signed_out")
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if accounts.setup_key() is None:
        return redirect("today")
    accounts.check_setup_key(key)
    form = SetupForm(posted(request))
    if staff := submit(form, accounts.create_first_account, key):
        return signing_in.proceed(request, staff)
    return render(request, "accounts/setup.html", {"form": form})


@open_to("signed_out")
def sign_in(request: HttpRequest) -> HttpResponse:
    form, onward = SignInForm(posted(request)), signing_in.onward(request)
    if staff := submit(form, accounts.check_password):
        return signing_in.proceed(request, staff, onward)
    context = {
        "form": form,
        "first_run": accounts.setup_key() is not None,
        "providers": settings.SINGLE_SIGN_ON,
        "onward": onward,
    }
    return render(request, "accounts/sign_in.html", context)


@open_to("locked")
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return idle.lock(redirect("sign-in"))


@open_to("locked")
def unlock(request: StaffRequest) -> HttpResponse:
    """From table mode, or after an idle spell."""
    session_id = identity.table_mode(request)
    onward = redirect("run", session_id) if session_id else redirect(signing_in.onward(request))
    if not session_id and idle.is_awake(request):
        return onward
    form = PasswordForm(posted(request))
    if submit(form, accounts.confirm_password, request.user):
        request.session.pop(identity.TABLE_MODE, None)
        return idle.keep_awake(request, onward)
    return render(request, "accounts/unlock.html", {"form": form, "session_id": session_id})


@require_POST
def stay_awake(request: StaffRequest) -> HttpResponse:
    """The gate does the work, as it does for any page."""
    return HttpResponse(status=204)


@open_to("signed_out")
def forgotten(request: HttpRequest) -> HttpResponse:
    form = EmailForm(posted(request))
    if form.is_bound and not settings.MAIL_IS_SET_UP:
        raise Http404
    if answer := submit(form, passwords.forgot):
        messages.info(request, answer)
        return redirect("forgotten")
    context = {"form": form, "mail": settings.MAIL_IS_SET_UP}
    return render(request, "accounts/forgotten.html", context)


@open_to("signed_out")
def choose_password(request: HttpRequest, key: str) -> HttpResponse:
    owner, form = passwords.owner_of(key), NewPasswordForm(posted(request))
    if staff := submit(form, passwords.use_link, key):
        return signing_in.proceed(request, staff)
    return render(request, "accounts/password.html", {"form": form, "owner": owner})
