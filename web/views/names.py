from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from records import name_checks
from records.name_checks import About
from web.forms.names import answers_in
from web.identity import StaffRequest


def waiting(request: StaffRequest) -> HttpResponse:
    return _page(request, About(), reverse("today"))


def in_goals(request: StaffRequest, client_id: UUID) -> HttpResponse:
    return _page(request, About(client=client_id), reverse("client", args=[client_id]))


def in_report(request: StaffRequest, session_id: UUID) -> HttpResponse:
    return _page(request, About(session=session_id), reverse("report", args=[session_id]))


def _page(request: StaffRequest, about: About, back: str) -> HttpResponse:
    if request.method == "POST":
        saved = name_checks.decide(request.user, about, answers_in(request.POST))
        messages.success(request, _("Saved.") if saved else _("Nothing has changed."))
    checks = name_checks.checks_for(request.user, about)
    if request.method == "POST":
        more = any(each.answer is None for check in checks for each in check.questions)
        return redirect(request.path if more else back)
    return render(request, "names/check.html", {"checks": checks, "back": back})
