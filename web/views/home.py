from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from people.models import Group
from sessions_app.attendance import LIVE
from sessions_app.models import Session, Stage
from web.gate import open_to
from web.identity import StaffRequest

PAGE = 20


def today(request: StaffRequest) -> HttpResponse:
    sessions = Session.objects.visible_to(request.user).records().select_related("group")
    upcoming = sessions.filter(stage=Stage.SCHEDULED).order_by("starts_at")
    context = {
        "has_groups": Group.objects.visible_to(request.user).exists(),
        "live": list(sessions.filter(stage__in=LIVE)),
        "upcoming": Paginator(upcoming, PAGE).get_page(request.GET.get("upcoming")),
        "past": Paginator(sessions.filter(stage=Stage.ENDED), PAGE).get_page(
            request.GET.get("past")
        ),
    }
    return render(request, "today.html", context)


@open_to("anyone")
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})
