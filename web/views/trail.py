from django.http import HttpResponseBase
from django.shortcuts import render

from debrief.downloading import streamed
from people.models import Role
from records.oversight.trail import Search
from web.forms.filters import TrailForm
from web.forms.submitting import submit
from web.identity import StaffRequest
from web.paging import page_of


def search(request: StaffRequest) -> HttpResponseBase:
    request.user.require(Role.ADMIN)
    form = TrailForm(request.user, request.GET)
    found = submit(form, Search, request.user)
    if found and "export" in request.GET:
        return streamed(*found.export())
    page = found and page_of(request, found.entries, size=50)
    lines = found.lines(page.rows) if found and page else []
    context = {"form": form, "search": found, "page": page, "lines": lines}
    return render(request, "admin/trail.html", context)
