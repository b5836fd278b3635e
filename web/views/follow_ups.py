from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from people.groups import get_group
from records import follow_ups
from web.forms.records import FollowUpForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def new(request: StaffRequest, group_id: UUID) -> HttpResponse:
    group = get_group(request.user, group_id)
    chosen, members = request.GET.get("student"), set(group.students.all())
    offered = [s for s in follow_ups.known_to(request.user) if s in members or str(s.pk) == chosen]
    form = FollowUpForm(posted(request), offered)
    form.initial["student"] = chosen
    if submit(form, follow_ups.flag, request.user):
        messages.success(request, _("It stays on this page until you close it."))
        return redirect("today")
    return render(request, "records/follow_up.html", {"form": form, "group": group})


@require_POST
def update(request: StaffRequest, follow_up_id: UUID) -> HttpResponse:
    text, closed = request.POST.get("text"), "close" in request.POST
    follow_ups.update(request.user, follow_up_id, text=text, closed=closed)
    return redirect(reverse("today", fragment="follow-ups"))
