from uuid import UUID

from django.contrib import messages
from django.db.models import Count
from django.forms.models import model_to_dict
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from people import groups, namesakes
from people.models import Group
from records import meetings
from sessions_app import archive
from web.forms.groups import GroupForm, KeepApartForm, KnownStudentForm, StudentForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest
from web.paging import page_of


def group_list(request: StaffRequest) -> HttpResponse:
    found = Group.objects.visible_to(request.user).annotate(size=Count("students")).order_by("name")
    return render(
        request,
        "groups/list.html",
        {
            "groups": [each for each in found if not each.archived_at],
            "archived": [each for each in found if each.archived_at],
        },
    )


def group(request: StaffRequest, group_id: UUID) -> HttpResponse:
    found = groups.read_group(request.user, group_id)
    students = list(found.students.all())
    labels = namesakes.labels(students)
    form = KeepApartForm(posted(request), students, labels)
    if submit(form, groups.keep_apart, request.user, group_id):
        return redirect(reverse("group", args=[group_id], fragment="apart"))
    rules = list(found.kept_apart.select_related("one", "other"))
    elsewhere = list(groups.students_of(request.user).exclude(groups=found))
    context = {
        "group": found,
        "students": students,
        "form": form,
        "rules": rules,
        "labels": labels,
        "elsewhere": groups.labels_of(request.user, elsewhere),
        "past": page_of(
            request, meetings.meetings_of(request.user).filter(group=found).reverse(), size=10
        ),
    }
    return render(request, "groups/group.html", context)


@require_POST
def include(request: StaffRequest, group_id: UUID) -> HttpResponse:
    form = KnownStudentForm(request.POST)
    if not submit(form, groups.include_student, request.user, group_id):
        raise Http404
    return redirect("group", group_id)


@require_POST
def allow_together(request: StaffRequest, group_id: UUID, rule_id: int) -> HttpResponse:
    groups.allow_together(request.user, group_id, rule_id)
    return redirect(reverse("group", args=[group_id], fragment="apart"))


def edit(request: StaffRequest, group_id: UUID) -> HttpResponse:
    found = groups.get_group(request.user, group_id)
    form = GroupForm(posted(request), initial=model_to_dict(found, ["name", "avoid"]))
    if submit(form, groups.update_group, request.user, group_id):
        return redirect("group", group_id)
    return render(
        request,
        "groups/edit.html",
        {"group": found, "form": form, "to_cancel": archive.to_cancel(found).count()},
    )


@require_POST
def set_archived(request: StaffRequest, group_id: UUID) -> HttpResponse:
    archive.set_archived(request.user, group_id, "restore" not in request.GET)
    return redirect("group", group_id)


@require_POST
def delete(request: StaffRequest, group_id: UUID) -> HttpResponse:
    groups.delete_group(request.user, group_id)
    messages.success(request, _("The group was deleted."))
    return redirect("groups")


def student(request: StaffRequest, group_id: UUID, student_id: UUID) -> HttpResponse:
    found = groups.read_group(request.user, group_id)
    member = get_object_or_404(found.students, pk=student_id)
    form = StudentForm(posted(request), initial=model_to_dict(member))
    if submit(form, groups.rename_student, request.user, group_id, student_id):
        return redirect("group", group_id)
    label = namesakes.labels(found.students.all())[member.pk]
    context = {"group": found, "student": member, "label": label, "form": form}
    return render(request, "groups/student.html", context)


@require_POST
def remove(request: StaffRequest, group_id: UUID, student_id: UUID) -> HttpResponse:
    groups.remove_student(request.user, group_id, student_id)
    return redirect("group", group_id)
