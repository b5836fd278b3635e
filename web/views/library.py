from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from debrief.frameworks import library as frameworks
from sessions_app.content import authoring, library
from sessions_app.content.editions import make_lesson
from sessions_app.content.scenario import Scenario
from web.downloads import json_download
from web.editing import Content, edit_page
from web.forms.library import Editor, FilterForm, ImportForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest

SCENARIOS = Content(
    Editor,
    "library/edit.html",
    "scenario",
    lambda actor, scenario_id: authoring.get_own(actor, scenario_id).scenario,
    authoring.write_scenario,
    authoring.edit_scenario,
)


def browse(request: StaffRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    form.is_valid()
    shelves = library.shelved(library.browse(request.user, **form.cleaned_data))
    context = {"form": form, "shelves": shelves, "frameworks": frameworks.browse(request.user)}
    return render(request, "library/list.html", context)


def scenario(request: StaffRequest, scenario_id: str) -> HttpResponse:
    found = library.get_scenario(request.user, scenario_id)
    lesson = make_lesson(found)
    context = {
        "lesson": lesson,
        "own": library.is_own(found),
        "framework": frameworks.for_lesson(frameworks.built_in()[frameworks.DEFAULT], lesson),
    }
    return render(request, "library/scenario.html", context)


def rules_aid(request: StaffRequest, scenario_id: str) -> HttpResponse:
    lesson = make_lesson(library.get_scenario(request.user, scenario_id))
    return render(request, "print/rules.html", {"lesson": lesson})


def write(request: StaffRequest) -> HttpResponse:
    editor = Editor(posted(request), {"game": request.GET.get("game", "screwed")})

    def save(revision: str, **outline: Any) -> Scenario:
        return authoring.write_scenario(request.user, editor.content(**outline))

    if not editor.faulty and (saved := submit(editor.outline, save)):
        return redirect("scenario", saved.id)
    context = {"editor": editor, "newer": None, "gone": False, "stored_at": None}
    return render(request, "library/edit.html", context)


def edit(request: StaffRequest, scenario_id: str) -> HttpResponse:
    return edit_page(request, SCENARIOS, scenario_id)


@require_POST
def copy(request: StaffRequest, scenario_id: str) -> HttpResponse:
    return redirect("edit-scenario", authoring.copy_scenario(request.user, scenario_id).id)


@require_POST
def delete(request: StaffRequest, scenario_id: str) -> HttpResponse:
    authoring.delete_scenario(request.user, scenario_id)
    messages.success(request, _("The scenario was deleted."))
    return redirect("library")


def export(request: StaffRequest, scenario_id: str) -> HttpResponse:
    found = library.get_scenario(request.user, scenario_id)
    return json_download(authoring.portable(found), found.title)


def import_file(request: StaffRequest) -> HttpResponse:
    form = ImportForm(posted(request), request.FILES or None)
    if made := submit(form, authoring.import_scenario, request.user):
        return redirect("scenario", made.id)
    return render(request, "library/import.html", {"form": form})
