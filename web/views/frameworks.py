from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from debrief.frameworks import authoring, library
from debrief.frameworks.shapes import Framework
from debrief.moments import FACTS
from sessions_app.content.authoring import portable
from sessions_app.content.personalising import personalise
from web.forms.frameworks import Editor
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def framework(request: StaffRequest, framework_id: str) -> HttpResponse:
    found = library.get_framework(request.user, framework_id)
    context = {
        "framework": personalise(found, terms={"outed": _("reported")}),
        "own": found.id not in library.built_in(),
    }
    return render(request, "library/framework.html", context)


def edit(request: StaffRequest, framework_id: str) -> HttpResponse:
    editor = Editor(
        posted(request), portable(authoring.get_own(request.user, framework_id).framework)
    )

    def save(**outline: object) -> Framework:
        return authoring.edit_framework(request.user, framework_id, editor.framework(**outline))

    saved = None if editor.part_errors else submit(editor.outline, save)
    if saved:
        return redirect("framework", framework_id)
    return render(request, "library/edit_framework.html", {"editor": editor, "facts": FACTS})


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
    authoring.choose(request.user, session_id, framework=chosen, short="short" in request.POST)
    return redirect(reverse("session", args=[session_id], fragment="debrief"))
