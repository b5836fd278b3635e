"""The page stays put while its script posts the form, and swaps in the preview that comes back."""

from collections.abc import Callable
from uuid import UUID, uuid4

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from people import groups
from people.models import Group
from people.refusals import Invalid, Refused
from people.rosters import importing
from people.rosters.matching import Same
from people.rosters.preview import Listed
from web.forms.rosters import COLUMN_LABELS, NewGroupForm, RosterForm
from web.identity import StaffRequest


def new_group(request: StaffRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request, NewGroupForm(request.user), None)
    form = NewGroupForm(request.user, request.POST, request.FILES)

    def save() -> str:
        name, kind = form.cleaned_data["name"], form.cleaned_data["kind"]
        first, *others = _make_or_correct(request, name, kind, form.by_section, form.same)
        return reverse("groups") if others else reverse("group", args=[first.pk])

    return _answer(request, form, save, None)


def update(request: StaffRequest, group_id: UUID) -> HttpResponse:
    group = groups.get_group(request.user, group_id)
    if request.method != "POST":
        return _page(request, RosterForm(), group)
    form = RosterForm(request.POST, request.FILES)

    def save() -> str:
        listed, remove = form.preview.students, form.to_remove
        importing.import_roster(request.user, group_id, listed, remove=remove, same=form.same)
        messages.success(request, _("The list is up to date."))
        return reverse("group", args=[group_id])

    return _answer(request, form, save, group_id)


def _page(request: StaffRequest, form: RosterForm, group: Group | None) -> HttpResponse:
    return render(request, "groups/roster.html", {"form": form, "group": group, "visit": uuid4()})


def _save_once(request: StaffRequest, form: RosterForm, save: Callable[[], str]) -> str:
    """Save is pressed again when a reply is lost, which must not make the group twice."""
    attempt, address = request.session.get("roster", ("", ""))
    if attempt != form.attempt:
        address = save()
        request.session["roster"] = (form.attempt, address)
    return str(address)


def _make_or_correct(
    request: StaffRequest, name: str, kind: str, sections: dict[str, list[Listed]], same: Same
) -> list[Group]:
    """A page that has saved before never heard back, so its changed list is a correction."""
    visit, ids, students = request.session.get("new groups", ("", [], []))
    again = visit and visit == request.POST.get("visit")
    made = list(Group.objects.visible_to(request.user).filter(pk__in=ids)) if again else []
    if made:
        listed_before = [UUID(each) for each in students]
        importing.correct_groups(request.user, made, name, kind, sections, listed_before, same)
    else:
        made = importing.create_groups(request.user, name, kind, sections, same)
    request.session["new groups"] = (
        request.POST.get("visit"),
        [str(group.pk) for group in made],
        [str(student.pk) for student in made[0].students.all()],
    )
    return made


def _answer(
    request: StaffRequest, form: RosterForm, save: Callable[[], str], group_id: UUID | None
) -> HttpResponse:
    problems = [message for errors in form.errors.values() for message in errors]
    context = {"form": form, "labels": COLUMN_LABELS, "preview": None, "changes": None}
    context["is_new"] = isinstance(form, NewGroupForm)
    try:
        if form.source:
            context["preview"] = form.preview
            listed = form.preview.students
            try:
                context["changes"] = importing.compare(request.user, group_id, listed, form.same)
            except Invalid as invalid:
                if invalid.field == "same":  # its menus must stay, to put that right with
                    context["changes"] = importing.compare(request.user, group_id, listed)
                raise
            if "save" in request.POST and form.previewed and not problems:
                saved = _save_once(request, form, save)
                return HttpResponse(status=201, headers={"Location": saved})
    except Refused as refused:
        problems.append(refused.message)
    return render(request, "groups/preview.html", context | {"errors": problems})
