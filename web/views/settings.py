from functools import partial

from django.conf import settings as configuration
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from people import accounts, addresses, notices, tokens
from people.models import Role
from people.organisations import update_organisation
from sessions_app import network
from web import new_secrets
from web.forms.accounts import AddressForm, ChangePasswordForm, NameForm, OrganisationForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def settings(request: StaffRequest) -> HttpResponse:
    actor = request.user
    if request.method == "POST":
        actor.require(Role.ADMIN)
    form = OrganisationForm(posted(request), initial=model_to_dict(actor.organisation))
    if submit(form, update_organisation, actor):
        messages.success(request, _("Saved."))
        return redirect("settings")
    context = {
        "form": form,
        "network_open": network.is_open(),
        "public": bool(configuration.PUBLIC_URL),
        "addresses": network.addresses(),
        "tokens": list(tokens.tokens_of(actor)),
        "token_waiting": bool(_new_token(request)),
        "spares_waiting": bool(actor.totp_secret and new_secrets.held(request, "spares")),
        "confirmation": request.user.new_email and addresses.confirmation_of(request.user),
        "providers": configuration.SINGLE_SIGN_ON,
        "connected": set(actor.identities.values_list("provider", flat=True)),
        "notices": list(notices.notices_of(actor)),
    }
    return render(request, "accounts/settings.html", context)


def change_name(request: StaffRequest) -> HttpResponse:
    form = NameForm(posted(request), initial={"name": request.user.name})
    if submit(form, accounts.rename, request.user):
        return redirect("settings")
    return render(request, "accounts/change.html", {"form": form, "title": _("Change your name")})


def change_address(request: StaffRequest) -> HttpResponse:
    actor, key = request.user, request.GET.get("key", "")
    if key and not addresses.key_works(actor, key):
        messages.info(request, _("That link has been used, is too old, or is someone else’s."))
        return redirect("settings")
    form = AddressForm(posted(request), initial={"email": actor.new_email})
    form.fields["email"].disabled = bool(key)
    if submit(form, partial(addresses.change_own, key=key), actor):
        if actor.new_email:
            messages.success(request, _("Aside will email a link to %s.") % actor.new_email)
        else:
            messages.success(request, _("You now sign in as %s.") % actor.email)
        return redirect("settings")
    context = {"form": form, "by_mail": configuration.MAIL_IS_SET_UP and not key}
    return render(request, "accounts/address.html", context)


@require_POST
def keep_address(request: StaffRequest) -> HttpResponse:
    addresses.cancel(request.user, request.user.pk)
    return redirect("settings")


def change_password(request: StaffRequest) -> HttpResponse:
    form = ChangePasswordForm(posted(request))
    if submit(form, accounts.change_password, request.user):
        update_session_auth_hash(request, request.user)
        messages.success(request, _("Changed. Your other sign-ins and API tokens have ended."))
        return redirect("settings")
    context = {"form": form, "title": _("Change your password")}
    return render(request, "accounts/change.html", context)


@require_POST
def set_network(request: StaffRequest) -> HttpResponse:
    network.set_open(request.user, "open" in request.POST)
    return redirect("settings")


@require_POST
def new_token(request: StaffRequest) -> HttpResponse:
    if not _new_token(request):
        new_secrets.hold(request, "token", tokens.issue_token(request.user)[1])
    return redirect("token")


def token(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        new_secrets.forget(request, "token")
    if shown := _new_token(request):
        return render(request, "accounts/token.html", shown)
    return redirect("settings")


def _new_token(request: StaffRequest) -> dict[str, object] | None:
    token = new_secrets.held(request, "token")
    record = token and tokens.record_of(request.user, token)
    return {"token": token, "expiry": record.expiry} if record else None


@require_POST
def revoke_token(request: StaffRequest, prefix: str) -> HttpResponse:
    tokens.revoke_token(request.user, prefix)
    messages.success(request, _("That token no longer works."))
    return redirect("settings")
