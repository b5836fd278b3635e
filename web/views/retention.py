from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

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
            return redirect(reverse("retention", query={"saved": ""}))
        due = retention.preview(request.user, form.cleaned_data)
    saved = "saved" in request.GET and not form.is_bound
    context = {
        "form": form,
        "due": due,
        "previewed": previewed,
        "has_policy": bool(current),
        "left": retention.preview(request.user, current) if saved else None,
    }
    return render(request, "admin/retention.html", context)
