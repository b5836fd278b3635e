from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from debrief.frameworks import authoring, library
from debrief.moments import FACTS
from sessions_app.content.personalising import personalise
from web.editing import Content, edit_page
from web.forms.frameworks import Editor
from web.identity import StaffRequest

FRAMEWORKS = Content(
    Editor,
    "library/edit_framework.html",
    "framework",
    lambda actor, framework_id: authoring.get_own(actor, framework_id).framework,
    authoring.write_framework,
    authoring.edit_framework,
)


def framework(request: StaffRequest, framework_id: str) -> HttpResponse:
    found = library.get_framework(request.user, framework_id)
    context = {
        "framework": personalise(found, terms={"outed": _("reported")}),
        "own": found.id not in library.built_in(),
        "chosen_for": authoring.chosen_for(request.user, found.id).count(),
        "default": library.built_in()[library.DEFAULT],
    }
    return render(request, "library/framework.html", context)


def edit(request: StaffRequest, framework_id: str) -> HttpResponse:
    return edit_page(request, FRAMEWORKS, framework_id, facts=FACTS)


@require_POST
def copy(request: StaffRequest, framework_id: str) -> HttpResponse:
    return redirect("edit-framework", authoring.copy_framework(request.user, framework_id).id)


@require_POST
def delete(request: StaffRequest, framework_id: str) -> HttpResponse:
    authoring.delete_framework(request.user, framework_id)
    messages.success(request, _("The framework was deleted."))
    return redirect("library")


@require_POST
def choose(request: StaffRequest, session_id: UUID) -> HttpResponse:
    chosen = request.POST.get("framework", "")
    ticked = {name: name in request.POST for name in ("short", "rest")}
    authoring.choose(request.user, session_id, framework=chosen, **ticked)
    return redirect(reverse("session", args=[session_id], fragment="debrief"))
