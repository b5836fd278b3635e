from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from people import second_factor
from people.models import Staff
from web import new_secrets, signing_in
from web.forms.accounts import CodeForm
from web.forms.submitting import posted, submit
from web.gate import open_to
from web.identity import StaffRequest

OFFERED = "totp_secret"


@open_to("signed_out")
def enter_code(request: HttpRequest) -> HttpResponse:
    staff, onward = signing_in.half_way(request)
    if staff is None:
        return redirect("sign-in")
    form = CodeForm(posted(request))
    if submit(form, second_factor.check_code, staff):
        return signing_in.complete(request, staff, redirect(onward))
    return render(request, "accounts/code.html", {"form": form})


@open_to("signed_out")
def manage(request: HttpRequest) -> HttpResponse:
    """Also the last step of signing in, for someone who must have one and has none yet."""
    newcomer, onward = signing_in.half_way(request)
    staff, form = newcomer or request.user, CodeForm(posted(request))
    if not isinstance(staff, Staff) or (newcomer and newcomer.totp_secret):
        return redirect("sign-in")
    if _new_spares(request, staff):
        return redirect("spare-codes")
    if staff.totp_secret:
        if submit(form, second_factor.switch_off, staff):
            return redirect("settings")
        return render(request, "accounts/factor_off.html", {"form": form})
    secret = request.session.setdefault(OFFERED, second_factor.new_secret())
    if spares := submit(form, second_factor.enrol, staff, secret):
        del request.session[OFFERED]
        response: HttpResponse = redirect(reverse("spare-codes", query={"next": onward}))
        if newcomer:
            response = signing_in.complete(request, staff, response)
        new_secrets.hold(request, "spares", spares)
        return response
    context = {
        "form": form,
        "secret": secret,
        "address": second_factor.address_for(staff, secret),
        "required": staff.owes_second_factor,
    }
    return render(request, "accounts/factor_on.html", context)


def spare_codes(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        new_secrets.forget(request, "spares")
        return redirect(signing_in.onward(request))
    if spares := _new_spares(request, request.user):
        return render(request, "accounts/spares.html", {"spares": spares})
    return redirect("settings")


def _new_spares(request: HttpRequest, staff: Staff) -> list[str]:
    return second_factor.unspent(staff, new_secrets.held(request, "spares") or [])
