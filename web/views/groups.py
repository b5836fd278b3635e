from uuid import UUID

from django.contrib import messages
from django.db.models import Count
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from people import groups
from people.models import Group
from web.forms.groups import GroupForm, GroupNameForm, NamesForm, StudentForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest


def group_list(request: StaffRequest) -> HttpResponse:
    found = Group.objects.visible_to(request.user).annotate(size=Count("students")).order_by("name")
    return render(request, "groups/list.html", {"groups": list(found)})


def new_group(request: StaffRequest) -> HttpResponse:
    form = GroupForm(posted(request))
    if made := submit(form, groups.create_group, request.user):
        return redirect("group", made.pk)
    return render(request, "groups/new.html", {"form": form})


def group(request: StaffRequest, group_id: UUID) -> HttpResponse:
    found = groups.get_group(request.user, group_id)
    form = NamesForm(posted(request))
    if submit(form, groups.add_students, request.user, group_id):
        return redirect("group", group_id)
    context = {"group": found, "students": list(found.students.all()), "form": form}
    return render(request, "groups/group.html", context)


def rename(request: StaffRequest, group_id: UUID) -> HttpResponse:
    found = groups.get_group(request.user, group_id)
    form = GroupNameForm(posted(request), initial={"name": found.name})
    if submit(form, groups.rename_group, request.user, group_id):
        return redirect("group", group_id)
    return render(request, "groups/rename.html", {"group": found, "form": form})


@require_POST
def delete(request: StaffRequest, group_id: UUID) -> HttpResponse:
    groups.delete_group(request.user, group_id)
    messages.success(request, _("The group was deleted."))
    return redirect("groups")


def student(request: StaffRequest, group_id: UUID, student_id: UUID) -> HttpResponse:
    found = groups.get_group(request.user, group_id)
    member = get_object_or_404(found.students, pk=student_id)
    form = StudentForm(posted(request), initial=model_to_dict(member))
    if submit(form, groups.rename_student, request.user, group_id, student_id):
        return redirect("group", group_id)
    return render(request, "groups/student.html", {"group": found, "student": member, "form": form})


@require_POST
def remove(request: StaffRequest, group_id: UUID, student_id: UUID) -> HttpResponse:
    groups.remove_student(request.user, group_id, student_id)
    return redirect("group", group_id)
