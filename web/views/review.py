from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from debrief import exporting
from debrief.models import Export, Revision
from debrief.review import deciding, submitting
from web.forms.filters import QueueForm
from web.forms.review import VerdictForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest
from web.paging import page_of

RECENT_EXPORTS = 3


def queue(request: StaffRequest) -> HttpResponse:
    actor, form = request.user, QueueForm(request.user, request.GET)
    if request.method == "POST":
        order = partial(exporting.request_reviewed, format=request.POST.get("format", ""))
        if export := submit(form, order, actor):
            query = request.GET.dict() | {"download": str(export.pk)}
            return redirect(reverse("queue", query=query))
    found = submit(form, deciding.queue, actor)
    context = {
        "form": form,
        "page": page_of(request, Revision.objects.none() if found is None else found),
        "formats": Export.Format.choices,
        "exports": list(actor.exports.filter(kind=Export.Kind.REVIEWED)[:RECENT_EXPORTS]),
    }
    return render(request, "review/queue.html", context)


def revision(request: StaffRequest, revision_id: UUID) -> HttpResponse:
    actor, form = request.user, VerdictForm(posted(request))
    decide = partial(deciding.decide, approve="approve" in request.POST)
    if decided := submit(form, decide, actor, revision_id):
        facts = {"title": decided.title, "status": decided.get_status_display().lower()}
        messages.success(request, _("“%(title)s” is %(status)s.") % facts)
        return redirect("queue")
    found = deciding.get_revision(actor, revision_id)
    context = {
        "form": form,
        "revision": found,
        "report": deciding.read(actor, found),
        "history": list(found.session.revisions.defer("content").select_related("reviewer")),
        "may_decide": deciding.may_decide(actor, found),
    }
    return render(request, "review/revision.html", context)


@require_POST
def submit_report(request: StaffRequest, session_id: UUID) -> HttpResponse:
    sent = submitting.submit(request.user, session_id, note=request.POST.get("note", ""))
    if sent.status == Revision.Status.APPROVED:
        messages.info(request, _("It has already been approved as it stands, so nothing was sent."))
    else:
        messages.success(request, _("It’s with the reviewers, exactly as it stands now."))
    return redirect("report", session_id)
