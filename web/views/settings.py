from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from people import tokens
from people.accounts import update_organisation
from sessions_app import network
from web.forms.accounts import OrganisationForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def settings(request: StaffRequest) -> HttpResponse:
    form = OrganisationForm(posted(request), initial=model_to_dict(request.user.organisation))
    if submit(form, update_organisation, request.user):
        messages.success(request, _("Saved."))
        return redirect("settings")
    context = {
        "form": form,
        "network_open": network.is_open(),
        "addresses": network.addresses(),
        "tokens": list(tokens.tokens_of(request.user)),
    }
    return render(request, "accounts/settings.html", context)


@require_POST
def set_network(request: StaffRequest) -> HttpResponse:
    network.set_open(request.user, "open" in request.POST)
    return redirect("settings")


@require_POST
def new_token(request: StaffRequest) -> HttpResponse:
    record, token = tokens.issue_token(request.user)
    return render(request, "accounts/token.html", {"token": token, "expiry": record.expiry})


@require_POST
def revoke_token(request: StaffRequest, prefix: str) -> HttpResponse:
    tokens.revoke_token(request.user, prefix)
    messages.success(request, _("That token no longer works."))
    return redirect("settings")
