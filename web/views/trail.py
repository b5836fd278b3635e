from django.http import HttpResponse
from django.shortcuts import render

from debrief.downloading import attachment
from people import staffing
from people.models import Action
from records.oversight.trail import Search
from web.forms.oversight import TrailForm
from web.forms.submitting import submit
from web.identity import StaffRequest
from web.paging import page_of


def search(request: StaffRequest) -> HttpResponse:
    names = dict(staffing.staff_of(request.user).values_list("pk", "name"))
    form = TrailForm(request.user, request.GET)
    found = submit(form, Search, request.user)
    if found and "export" in request.GET and (made := submit(form, lambda **_: found.export())):
        return attachment(*made)
    page = found and page_of(request, found.entries, size=50)
    context = {
        "form": form,
        "search": found,
        "page": page,
        "lines": found.lines(page.rows) if found and page else [],
        "names": names,
        "actions": dict(Action.choices),
    }
    return render(request, "admin/trail.html", context)
