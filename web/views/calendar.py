from datetime import date

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from sessions_app import calendar, network, reminding
from sessions_app import feed as feeds
from sessions_app.planning import check_year
from web.forms.sessions import HolidayForm
from web.forms.submitting import posted, submit
from web.gate import open_to
from web.identity import StaffRequest

WEEK = 7


def week(request: StaffRequest) -> HttpResponse:
    form, today = HolidayForm(posted(request)), timezone.localdate()
    if holiday := submit(form, calendar.add_holiday, request.user):
        return redirect(reverse("calendar", query={"week": str(holiday.first_day)}))
    try:
        day = date.fromisoformat(request.GET.get("week", str(today)))
    except ValueError:
        raise Http404 from None
    check_year(day, "week")
    monday = day - calendar.DAY * day.weekday()
    key = request.user.feed_key
    context = {
        "form": form,
        "today": today,
        "days": calendar.days(request.user, monday, WEEK),
        "earlier": monday - calendar.DAY * WEEK,
        "later": monday + calendar.DAY * WEEK,
        "holidays": list(
            request.user.organisation.holidays.filter(last_day__gte=min(today, monday))
        ),
        "feed": key and request.build_absolute_uri(reverse("feed", args=[key])),
        "can_mail": settings.MAIL_IS_SET_UP,
    }
    return render(request, "calendar.html", context)


@require_POST
def remove_holiday(request: StaffRequest, holiday_id: int) -> HttpResponse:
    calendar.remove_holiday(request.user, holiday_id)
    return redirect("calendar")


@require_POST
def set_feed(request: StaffRequest) -> HttpResponse:
    feeds.set_feed(request.user, "on" in request.GET)
    return redirect(reverse("calendar", fragment="feed"))


@require_POST
def set_reminders(request: StaffRequest) -> HttpResponse:
    reminding.set_reminders(request.user, "on" in request.GET)
    return redirect(reverse("calendar", fragment="feed"))


@open_to("anyone")
def feed(request: HttpRequest, key: str) -> HttpResponse:
    if not network.is_private(request):
        raise Http404
    return HttpResponse(
        feeds.feed(key), content_type="text/calendar; charset=utf-8; method=PUBLISH"
    )
