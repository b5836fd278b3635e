from datetime import datetime, time

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from debrief.review import submitting
from people import notices
from people.models import Group
from records import follow_ups, meetings, name_checks, notes
from records.safeguarding import concerns
from sessions_app import calendar
from sessions_app.models import LIVE, Session, Stage
from web.forms.follow_ups import WordingForm
from web.identity import StaffRequest
from web.navigation import menu_for
from web.paging import page_of

PAGE, UNREAD = 10, 3


def today(request: StaffRequest) -> HttpResponse:
    if not request.user.facilitates:
        return redirect(next(iter(menu_for(request.user))))
    met = meetings.meetings_of(request.user).reverse()  # first, as it closes any left running
    sessions = Session.objects.visible_to(request.user).records().select_related("group")
    now = timezone.localtime()
    midnight = datetime.combine(now.date(), time(), now.tzinfo)
    scheduled = sessions.filter(stage=Stage.SCHEDULED)
    upcoming = scheduled.filter(starts_at__gte=midnight + calendar.DAY).order_by("starts_at")
    past = sessions.filter(stage=Stage.ENDED).prefetch_related("meetings")
    second_days = past.filter(debrief_at__gte=midnight + calendar.DAY)
    live = list(sessions.filter(stage__in=LIVE))
    unstarted = [
        s for s in live if s.stage == Stage.OPEN and s.ends_at < midnight and not s.joining_open
    ]
    context = {
        "now": now,
        "concerns": list(concerns.waiting_for(request.user)[:PAGE]),
        "open_concerns": concerns.concerns_of(request.user).filter(closed_at=None).count(),
        "unread": list(past.filter(words_unread=True)[:UNREAD]),
        "notices": list(notices.recent(request.user)),
        "returned": list(submitting.returned_to(request.user)),
        "follow_ups": [*map(WordingForm, follow_ups.still_open(request.user))],
        "labels": follow_ups.labels(request.user),
        "has_follow_ups": request.user.follow_ups.exists(),
        "unsigned": notes.unsigned(request.user).count(),
        "names": name_checks.count_waiting(request.user),
        "has_groups": Group.objects.visible_to(request.user).exists(),
        "live": [session for session in live if session not in unstarted],
        "unstarted": unstarted,
        "today": [
            slot for slot in calendar.days(request.user, now.date(), 1)[now.date()] if slot.to_come
        ],
        "second_days": [session for session in second_days if not session.resumed],
        "missed": list(scheduled.filter(starts_at__lt=midnight)[:PAGE]),
        "upcoming": page_of(request, upcoming, "upcoming", PAGE),
        "past": page_of(request, met, "past", PAGE),
    }
    return render(request, "today.html", context)
