from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from people.refusals import Refused
from people.services import status
from web.identity import StaffRequest
from web.paging import page_of


def services(request: StaffRequest) -> HttpResponse:
    context = {
        "services": status.services(request.user),
        "page": page_of(request, status.mail_of(request.user)),
    }
    return render(request, "admin/services.html", context)


@require_POST
def send_test(request: StaffRequest) -> HttpResponse:
    try:
        status.send_test(request.user)
    except Refused as refusal:
        messages.info(request, refusal.message)
    return redirect("services")


@require_POST
def try_again(request: StaffRequest, mail_id: int) -> HttpResponse:
    status.try_again(request.user, mail_id)
    return redirect("services")
