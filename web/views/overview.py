from functools import partial

from dateutil.relativedelta import relativedelta
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from debrief.downloading import attachment
from people.models import Role
from records.oversight import overview, retention
from web.forms.records import DaysForm
from web.forms.submitting import submit
from web.identity import StaffRequest

USUAL = relativedelta(months=5, day=1)


def totals(request: StaffRequest) -> HttpResponse:
    actor, today = request.user, timezone.localdate()
    actor.require(Role.ADMIN, Role.REVIEWER)
    form = DaysForm({"first_day": today - USUAL, "last_day": today} | request.GET.dict())
    format = request.GET.get("format")
    if format and (made := submit(form, overview.overview_file, actor, format)):
        return attachment(*made)
    found = submit(form, partial(overview.overview, suppress=False), actor)
    context = {
        "form": form,
        "report": found and overview.overview_document(actor, found),
        "smallest": overview.SMALLEST,
        "has_policy": not actor.holds(Role.ADMIN) or bool(retention.policy_of(actor)),
    }
    return render(request, "admin/overview.html", context)
