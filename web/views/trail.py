from django.http import HttpResponseBase
from django.shortcuts import render

from debrief.downloading import streamed
from people import staffing
from people.models import Action
from records.oversight.trail import Search
from web.forms.filters import TrailForm
from web.forms.submitting import submit
from web.identity import StaffRequest
from web.paging import page_of


def search(request: StaffRequest) -> HttpResponseBase:
    everyone = staffing.staff_of(request.user)
    form = TrailForm(request.user, request.GET)
    found = submit(form, Search, request.user)
    if found and "export" in request.GET:
        return streamed(*found.export())
    page = found and page_of(request, found.entries, size=50)
    lines = found.lines(page.rows) if found and page else []
    named = {line.staff for line in lines if line.staff}
    named |= {int(line.subject) for line in lines if line.subject.isdecimal()}
    context = {
        "form": form,
        "search": found,
        "page": page,
        "lines": lines,
        "names": dict(everyone.filter(pk__in=named).values_list("pk", "name")),
        "actions": dict(Action.choices),
    }
    return render(request, "admin/trail.html", context)
