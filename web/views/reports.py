from datetime import date
from typing import Any
from uuid import UUID

from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from debrief import downloading, exporting, leading
from debrief.models import Export
from debrief.reports.document import Document
from debrief.reports.group import build_group_report, group_document
from debrief.reports.session import report_for, session_document
from debrief.review import submitting
from games.registry import GAMES
from sessions_app import moderating, sequels
from sessions_app.access import get_session
from sessions_app.log import history, scripting, store
from sessions_app.log.snapshot import TableRef
from sessions_app.meetings import editing
from web.downloads import json_download
from web.forms.reports import RangeForm, query_for
from web.forms.submitting import posted, submit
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


@require_POST
def hide(request: StaffRequest, session_id: UUID, number: int, line: int) -> HttpResponse:
    moderating.hide_line(request.user, TableRef(session_id, number), line)
    return redirect(reverse("log", args=[session_id], fragment=f"line-{number}-{line}"))


def script(request: StaffRequest, session_id: UUID, number: int) -> HttpResponse:
    exported = scripting.export_script(request.user, TableRef(session_id, number))
    return json_download(exported, f"{get_session(request.user, session_id)} {number}")


def report(request: StaffRequest, session_id: UUID) -> HttpResponse:
    session, named = get_session(request.user, session_id), "names" not in request.GET
    found = report_for(request.user, session_id, named=named)
    context = {
        "session": session,
        "revisions": submitting.revisions_of(request.user, session_id),
        "reviewable": not session.rehearsal and submitting.has_reviewer(request.user),
        "named": named,
        "report": session_document(found),
        "overlap_of": editing.overlap,
        "unfinished_debrief": found.finished and not leading.is_complete(session),
        "can_continue": sequels.can_continue(session),
        "has_secret": GAMES[session.lesson.game].secret is not None,
        "formats": Export.Format.choices,
        "exports": session.exports.visible_to(request.user)[:RECENT_EXPORTS],
    }
    return render(request, "sessions/report.html", context)


def over_dates(request: StaffRequest) -> HttpResponse:
    actor, kind, document = request.user, request.POST.get("kind", ""), None
    form = RangeForm(actor, posted(request), request.GET)

    def read(group: UUID, first_day: date, last_day: date, named: bool, format: str) -> Document:
        exporting.check_range(actor, Export.Kind.GROUP, group, first_day, last_day)
        found = build_group_report(actor, group, first_day, last_day, named=named)
        return group_document(actor, found)

    def order(format: str, **wanted: Any) -> Export:
        format = Export.Format.CSV if kind == Export.Kind.MOVES else format
        return exporting.request_range(actor, kind=kind, format=format, **wanted)

    if kind == "read":
        document = submit(form, read)
    elif export := submit(form, order):
        return redirect(reverse("reports", query=form.as_query() | {"download": str(export.pk)}))
    ranges = actor.exports.filter(kind__in=exporting.MOST_SESSIONS)
    exports = ranges.select_related("group")[: 3 * RECENT_EXPORTS]
    context = {"form": form, "report": document, "exports": list(exports)}
    return render(request, "reports/reports.html", context)


@require_POST
def new_export(request: StaffRequest, session_id: UUID) -> HttpResponse:
    format, kind = request.POST.get("format", ""), request.POST.get("kind", Export.Kind.SESSION)
    named = "names" not in request.GET
    return _await(exporting.request_export(request.user, session_id, format, kind, named))


@require_POST
def retry(request: StaffRequest, export_id: UUID) -> HttpResponse:
    return _await(exporting.retry(request.user, export_id))


def progress(request: StaffRequest, export_id: UUID) -> HttpResponse:
    export = exporting.get_export(request.user, export_id)
    return render(request, "reports/export.html", {"export": export})


def download(request: StaffRequest, export_id: UUID) -> FileResponse:
    return downloading.download(exporting.finished_export(request.user, export_id))


def _await(export: Export) -> HttpResponse:
    """The page that lists it, whose script fetches it when it is ready."""
    query = {"download": str(export.pk)} | ({} if export.named else {"names": "removed"})
    if export.kind == Export.Kind.REVIEWED:
        return redirect(reverse("queue", query=query))
    if export.session_id:
        return redirect(reverse("report", args=[export.session_id], query=query))
    return redirect(reverse("reports", query=query_for(export) | {"download": str(export.pk)}))
