from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from people.groups import get_group
from records import follow_ups
from records.models import FollowUp
from web.forms.follow_ups import WordingForm
from web.forms.records import FollowUpForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest
from web.paging import page_of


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


def follow_up_list(request: StaffRequest) -> HttpResponse:
    """Every button saves every box first. Today's boxes are sent here too."""
    actor = request.user
    sent = _sent(request)
    if request.method == "POST":
        refused = [f for f in sent if not submit(f, follow_ups.update, actor, f.follow_up.pk)]
        if not refused:
            _close_or_reopen(request)
            on_today = "today" in request.GET
            return redirect(reverse("today", fragment="follow-ups") if on_today else "follow-ups")
        for form in refused:
            form.allow_replacing()
        sent = refused
    kept = {form.follow_up for form in sent}
    context = {
        "boxes": [*sent, *(WordingForm(f) for f in follow_ups.still_open(actor) if f not in kept)],
        "labels": follow_ups.labels(actor),
        "closed": page_of(request, follow_ups.already_closed(actor)),
    }
    return render(request, "records/follow_ups.html", context)


def _sent(request: StaffRequest) -> list[WordingForm]:
    """Even one that has since been closed elsewhere."""
    boxes = (name.removesuffix("-text") for name in request.POST if name.endswith("-text"))
    found = FollowUp.objects.visible_to(request.user).filter(pk__in=[*map(_id, boxes)])
    return [WordingForm(each, request.POST) for each in found]


def _close_or_reopen(request: StaffRequest) -> None:
    if closing := request.POST.get("close"):
        follow_ups.update(request.user, _id(closing), closed=True)
        messages.success(request, _("Closed. You can open it again from your closed follow-ups."))
    elif reopening := request.POST.get("reopen"):
        follow_ups.update(request.user, _id(reopening), closed=False)
        messages.success(request, _("It is open again."))
    else:
        messages.success(request, _("Saved."))


def _id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise Http404 from None
