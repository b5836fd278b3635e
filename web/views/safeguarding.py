from typing import Any

from django.conf import settings as configuration
from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from records.safeguarding import advice, escalation, policy
from sessions_app.screening import Finding
from web.forms.concerns import SafeguardingForm, TrialForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def settings(request: StaffRequest) -> HttpResponse:
    """A trial uses the phrases in the boxes, saved or not."""
    actor, trying = request.user, "try" in request.POST
    form = SafeguardingForm(posted(request), initial=model_to_dict(policy.policy_of(actor)))
    trial, tried = TrialForm(request.POST if trying else None, use_required_attribute=False), None

    def attempt(escalate_minutes: int, **phrases: Any) -> list[Finding | None]:
        return [policy.trial(actor, **trial.cleaned_data, **phrases)]

    if trying and form.is_valid() and trial.is_valid():
        tried = submit(form, attempt)
    elif not trying and submit(form, policy.set_policy, actor) is not None:
        messages.success(request, _("Saved. It applies at once, in open sessions too."))
        return redirect("safeguarding")
    context = {
        "form": form,
        "trial": trial,
        "tried": tried,
        "advice": advice,
        "leads": list(escalation.leads_of(actor.organisation_id)),
        "mail": configuration.MAIL_IS_SET_UP,
    }
    return render(request, "admin/safeguarding.html", context)
