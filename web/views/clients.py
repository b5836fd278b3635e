from datetime import timedelta
from functools import partial
from uuid import UUID

from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from debrief.downloading import attachment
from people.refusals import Invalid, Refused
from records import (
    caseload,
    discharge,
    documents,
    files,
    goals,
    name_checks,
    notes,
    progress,
    visits,
)
from records.models import Client
from web.forms.records import ClientForm, DaysForm, GoalForm, NewClientForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest

TERM = timedelta(weeks=13)


def client_list(request: StaffRequest) -> HttpResponse:
    form = NewClientForm(posted(request))
    if added := submit(form, caseload.add_client, request.user):
        return redirect("client", added.pk)
    clients = caseload.read_caseload(request.user).prefetch_related("goals__versions")
    context = {
        "form": form,
        "days": _last_term(),
        "labels": caseload.labels(request.user),
        "clients": [each for each in clients if not each.discharged_at],
        "discharged": [each for each in clients if each.discharged_at],
        "unsigned": list(notes.unsigned(request.user)),
        "next_report": partial(goals.next_report, today=timezone.localdate()),
    }
    return render(request, "records/caseload.html", context)


def client(request: StaffRequest, client_id: UUID) -> HttpResponse:
    found = caseload.get_client(request.user, client_id)
    form = ClientForm(posted(request), initial=model_to_dict(found))
    if submit(form, caseload.update_client, request.user, client_id):
        messages.success(request, _("Saved."))
        return redirect("client", client_id)
    visits.catch_up(request.user)
    prefetch_related_objects([found], "goals__versions")
    context = {
        "client": found,
        "label": caseload.labels(request.user)[found.student_id],
        "form": form,
        "days": _last_term(),
        "goals": [(c.goal, [*documents.goal_blocks(c)]) for c in progress.courses(found)],
        "visits": list(progress.visits_of(found))[::-1],
        "next_report": goals.next_report(found, timezone.localdate()),
        "names": name_checks.in_goals(found).questions,
        "to_cancel": discharge.sessions_to_cancel(found),
    }
    return render(request, "records/client.html", context)


@require_POST
def one_to_one(request: StaffRequest, client_id: UUID) -> HttpResponse:
    group = caseload.one_to_one(request.user, client_id)
    return redirect(reverse("schedule", query={"group": str(group.pk)}))


@require_POST
def set_discharged(request: StaffRequest, client_id: UUID) -> HttpResponse:
    discharge.set_discharged(request.user, client_id, "undo" not in request.GET)
    return redirect("client", client_id)


def new_goal(request: StaffRequest, client_id: UUID) -> HttpResponse:
    found = caseload.get_client(request.user, client_id)
    example = next((e for e in goals.examples() if e["label"] == request.GET.get("example")), {})
    form = GoalForm(posted(request), initial={"prompt_levels": goals.usual_levels()} | example)
    if submit(form, goals.add_goal, request.user, client_id):
        return redirect("client", client_id)
    return _goal_page(request, found, form, goal=None, examples=goals.examples())


def edit_goal(request: StaffRequest, goal_id: UUID) -> HttpResponse:
    goal = goals.get_goal(request.user, goal_id)
    form = GoalForm(
        posted(request), initial=goals.as_fields(goal.terms) | {"measure": goal.measure}
    )
    if marks := goals.marks_of(goal).count():
        form.ask_which_sessions(edited_before=len(goal.versions.all()) > 1)
    if submit(form, goals.edit_goal, request.user, goal_id):
        return redirect("client", goal.client_id)
    return _goal_page(request, goal.client, form, goal=goal, examples=[], marks=marks)


@require_POST
def delete_goal(request: StaffRequest, goal_id: UUID) -> HttpResponse:
    owner = goals.delete_goal(request.user, goal_id, with_marks="with_marks" in request.GET)
    messages.success(request, _("The goal was deleted."))
    return redirect("client", owner.pk)


@require_POST
def close_goal(request: StaffRequest, goal_id: UUID) -> HttpResponse:
    goal = goals.set_closed(request.user, goal_id, "reopen" not in request.GET)
    return redirect("client", goal.client_id)


def download(request: StaffRequest, client_id: UUID | None = None) -> HttpResponse:
    """The term report, or in a spreadsheet's format the service log."""
    format = request.GET.get("format", "pdf" if client_id else "xlsx")
    form = DaysForm({**_last_term().initial, **request.GET.dict()})
    if not form.is_valid():
        raise Invalid(_("Give the first and last day."))
    make = partial(files.service_log_file, request.user, client_id)
    if client_id and format in ("pdf", "docx"):
        make = partial(files.progress_file, request.user, client_id)
    try:
        return attachment(*make(format, **form.cleaned_data))
    except Refused as refused:
        if refused.code != "names":
            raise
        messages.info(request, _("Check these words, then download the report again."))
        return redirect("names-in-goals", client_id)


def _last_term() -> DaysForm:
    today = timezone.localdate()
    return DaysForm(initial={"first_day": today - TERM, "last_day": today})


def _goal_page(
    request: StaffRequest, client: Client, form: GoalForm, **more: object
) -> HttpResponse:
    return render(request, "records/goal.html", {"client": client, "form": form, **more})
