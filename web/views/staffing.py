from django.contrib import messages
from django.forms import Form
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from people import organisations, staffing
from people.models import Staff
from people.passwords import Handover
from records.oversight import departures, retention
from web.forms.staffing import InviteForm, ReasonForm, RolesForm, RulesForm, TransferForm
from web.forms.submitting import posted, submit
from web.identity import StaffRequest
from web.paging import page_of


def people(request: StaffRequest) -> HttpResponse:
    actor, everyone = request.user, staffing.staff_of(request.user)
    form = InviteForm(posted(request), initial={"roles": ["teacher"]})
    if handover := submit(form, staffing.invite, actor):
        return _hand_over(request, handover)
    context = {
        "form": form,
        "rules": RulesForm(initial=model_to_dict(actor.organisation)),
        "page": page_of(request, everyone.order_by("-is_active", "name", "pk"), size=50),
        "has_policy": bool(retention.policy_of(actor)),
    }
    return render(request, "admin/people.html", context)


@require_POST
def set_rules(request: StaffRequest) -> HttpResponse:
    submit(RulesForm(request.POST), organisations.set_rules, request.user)
    messages.success(request, _("Saved."))
    return redirect("people")


def person(request: StaffRequest, staff_id: int) -> HttpResponse:
    staff = staffing.get_staff(request.user, staff_id)
    form = RolesForm(posted(request), initial={"roles": staff.roles})
    if saved := submit(form, staffing.set_roles, request.user, staff_id):
        messages.success(request, _("%s’s roles are saved.") % saved)
        return redirect(
            "today" if saved == request.user and "admin" not in saved.roles else "people"
        )
    return render(request, "admin/person.html", {"form": form, "staff": staff})


@require_POST
def set_active(request: StaffRequest, staff_id: int) -> HttpResponse:
    departures.set_active(request.user, staff_id, "on" in request.GET)
    return redirect("person", staff_id)


@require_POST
def withdraw(request: StaffRequest, staff_id: int) -> HttpResponse:
    staffing.withdraw_invitation(request.user, staff_id)
    messages.success(request, _("That invitation no longer works."))
    return redirect("people")


def new_link(request: StaffRequest, staff_id: int) -> HttpResponse:
    staff = staffing.get_staff(request.user, staff_id)
    form = (Form if staff.is_invited else ReasonForm)(posted(request))
    if handover := submit(form, staffing.new_link, request.user, staff_id):
        return _hand_over(request, handover)
    return _step(request, "link", staff, form)


def remove_second_factor(request: StaffRequest, staff_id: int) -> HttpResponse:
    staff, form = staffing.get_staff(request.user, staff_id), ReasonForm(posted(request))
    if submit(form, staffing.remove_second_factor, request.user, staff_id):
        messages.success(request, _("%s can now sign in and set up another.") % staff)
        return redirect("person", staff_id)
    return _step(request, "factor", staff, form)


def transfer(request: StaffRequest, staff_id: int) -> HttpResponse:
    staff = staffing.get_staff(request.user, staff_id)
    form = TransferForm(posted(request), departures.takers(request.user, staff_id))
    if taker := submit(form, departures.transfer, request.user, staff_id):
        messages.success(request, _("Transferred to %s.") % taker)
        return redirect("person", staff_id)
    return _step(request, "transfer", staff, form)


def _step(request: StaffRequest, step: str, staff: Staff, form: Form) -> HttpResponse:
    return render(request, "admin/step.html", {"step": step, "staff": staff, "form": form})


def _hand_over(request: StaffRequest, handover: Handover) -> HttpResponse:
    return render(request, "admin/link.html", handover._asdict())
