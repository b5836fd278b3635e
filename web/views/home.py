from datetime import datetime, time

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone

from people.models import Group
from records import follow_ups, notes
from sessions_app import calendar
from sessions_app.models import LIVE, Session, Stage
from web.gate import open_to
from web.identity import StaffRequest

PAGE = 10


def today(request: StaffRequest) -> HttpResponse:
    sessions = Session.objects.visible_to(request.user).records().select_related("group")
    now = timezone.localtime()
    midnight = datetime.combine(now.date(), time(), now.tzinfo)
    scheduled = sessions.filter(stage=Stage.SCHEDULED)
    upcoming = scheduled.filter(starts_at__gte=midnight + calendar.DAY).order_by("starts_at")
    past = sessions.filter(stage=Stage.ENDED)
    context = {
        "now": now,
        "follow_ups": list(follow_ups.still_open(request.user)),
        "unsigned": notes.unsigned(request.user).count(),
        "has_groups": Group.objects.visible_to(request.user).exists(),
        "live": list(sessions.filter(stage__in=LIVE)),
        "today": [
            slot for slot in calendar.days(request.user, now.date(), 1)[now.date()] if slot.to_come
        ],
        "second_days": list(
            past.filter(debrief_at__gte=midnight + calendar.DAY).exclude(debrief__sitting__gt=0)
        ),
        "missed": list(scheduled.filter(starts_at__lt=midnight)[:PAGE]),
        "upcoming": Paginator(upcoming, PAGE).get_page(request.GET.get("upcoming")),
        "past": Paginator(past, PAGE).get_page(request.GET.get("past")),
    }
    return render(request, "today.html", context)


@open_to("anyone")
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})
