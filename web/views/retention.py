from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from records.oversight import retention
from web.forms.retention import PolicyForm
from web.forms.submitting import posted
from web.identity import StaffRequest


def policy(request: StaffRequest) -> HttpResponse:
    """Only the very periods that were previewed can be saved."""
    current = retention.policy_of(request.user)
    form, due, previewed = PolicyForm(posted(request), current), None, ""
    if form.is_valid():
        previewed = ",".join(map(str, form.cleaned_data.values()))
        if request.POST.get("confirm") == previewed:
            retention.set_policy(request.user, form.cleaned_data)
            messages.success(request, _("Saved. Aside applies it every quarter of an hour."))
            return redirect("retention")
        due = retention.preview(request.user, form.cleaned_data)
    context = {"form": form, "due": due, "previewed": previewed, "has_policy": bool(current)}
    return render(request, "admin/retention.html", context)
