from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from debrief import exporting
from debrief.models import Export
from debrief.reports.building import build_report
from games.registry import GAMES
from sessions_app import sequels
from sessions_app.access import get_session
from sessions_app.log import history, scripting, store
from sessions_app.log.snapshot import TableRef
from web.downloads import json_download
from web.identity import StaffRequest

RECENT_EXPORTS = 3


def log(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    refs = store.tables_of(session)
    context = {
        "session": session,
        "logs": {ref.number: history.read_log(request.user, ref, with_hidden=True) for ref in refs},
        "scripts": [ref.number for ref in refs if scripting.can_export(store.read(ref))],
    }
    return render(request, "sessions/log.html", context)


def script(request: StaffRequest, session_id: UUID, number: int) -> HttpResponse:
    exported = scripting.export_script(request.user, TableRef(session_id, number))
    return json_download(exported, f"{get_session(request.user, session_id)} {number}")


def report(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session = get_session(request.user, session_id)
    context = {
        "session": session,
        "report": build_report(request.user, session_id),
        "can_continue": sequels.can_continue(session),
        "has_secret": GAMES[session.lesson.game].secret is not None,
        "formats": Export.Format.choices,
        "exports": session.exports.visible_to(request.user)[:RECENT_EXPORTS],
    }
    return render(request, "sessions/report.html", context)


@require_POST
def new_export(request: StaffRequest, session_id: UUID) -> HttpResponse:
    export = exporting.request_export(request.user, session_id, request.POST.get("format", ""))
    return redirect(reverse("report", args=[session_id], query={"download": str(export.pk)}))


def progress(request: StaffRequest, export_id: UUID) -> HttpResponse:
    export = exporting.get_export(request.user, export_id)
    return render(request, "sessions/export.html", {"export": export})


def download(request: StaffRequest, export_id: UUID) -> HttpResponse:
    return exporting.finished_export(request.user, export_id).as_download()
