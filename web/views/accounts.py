from django.contrib.auth import login, logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from people import accounts
from web.forms.accounts import SetupForm, SignInForm
from web.forms.submitting import posted, submit
from web.gate import open_to


@open_to("signed_out")
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if accounts.setup_key() is None:
        return redirect("today")
    accounts.check_setup_key(key)
    form = SetupForm(posted(request))
    if staff := submit(form, accounts.create_first_account, key):
        login(request, staff)
        return redirect("today")
    return render(request, "accounts/setup.html", {"form": form})


@open_to("signed_out")
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(posted(request))
    if staff := submit(form, accounts.check_password):
        login(request, staff)
        onward = request.GET.get("next", "")
        is_ours = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
        return redirect(onward if is_ours else "today")
    context = {"form": form, "first_run": accounts.setup_key() is not None}
    return render(request, "accounts/sign_in.html", context)


@open_to("table_mode")
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("sign-in")
