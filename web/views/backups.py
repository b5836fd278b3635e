import sys

from django.contrib import messages
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from backups import administration, keeper, second_folder
from web.forms.accounts import PasswordForm
from web.forms.backups import SecondFolderForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def overview(request: StaffRequest) -> HttpResponse:
    """While one is being made, the page's script asks for its first card again."""
    template = "admin/backup_status.html" if "card" in request.GET else "admin/backups.html"
    python = "py" if sys.platform == "win32" else "python3"
    context = {"status": administration.status(request.user), "python": python}
    return render(request, template, context)


@require_POST
def make_one(request: StaffRequest) -> HttpResponse:
    administration.ask_for_one(request.user)
    return redirect("backups")


def download(request: StaffRequest) -> HttpResponseBase:
    keeper.require(request.user)
    form = PasswordForm(posted(request))
    if found := submit(form, administration.download, request.user):
        return FileResponse(found[1], as_attachment=True, filename=found[0])
    context = {"form": form, "status": administration.status(request.user)}
    return render(request, "admin/backup_download.html", context)


def choose_folder(request: StaffRequest) -> HttpResponse:
    keeper.require(request.user)
    form = SecondFolderForm(posted(request), administration.status(request.user).second_folder)
    if submit(form, administration.choose_second_folder, request.user):
        messages.success(request, _("Saved. Backups are copied there whenever it can be reached."))
        return redirect("backups")
    context = {"form": form, "where": second_folder.where()}
    return render(request, "admin/backup_folder.html", context)


@require_POST
def stop_folder(request: StaffRequest) -> HttpResponse:
    administration.stop_second_folder(request.user)
    messages.success(request, _("No more will be copied. Those that are there go as they get old."))
    return redirect("backups")
