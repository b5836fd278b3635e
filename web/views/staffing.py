from django.contrib import messages
from django.forms import Form
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from people import addresses, organisations, passwords, staffing
from people.models import Group, Mail, Staff
from people.passwords import Handover
from people.services import status
from records.oversight import departures, retention
from web import new_secrets
from web.forms.staffing import (
    AddressForm,
    InviteForm,
    ReasonForm,
    RolesForm,
    RulesForm,
    TransferForm,
)
from web.forms.submitting import posted, submit
from web.identity import StaffRequest
from web.paging import page_of

TRANSFERRED = {
    (Group.Kind.CLASS, True): gettext_lazy("Their classes are now with %(name)s."),
    (Group.Kind.CLASS, False): gettext_lazy("They had no classes to transfer."),
    (Group.Kind.THERAPY, True): gettext_lazy("Their caseload is now with %(name)s."),
    (Group.Kind.THERAPY, False): gettext_lazy("They had no caseload to transfer."),
}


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
    context = {
        "form": form,
        "staff": staff,
        "link_waiting": bool(_new_link(request, staff)),
        "mail": status.mail_of(request.user).filter(staff=staff).first(),
    }
    return render(request, "admin/person.html", context)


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


def link(request: StaffRequest, staff_id: int) -> HttpResponse:
    staff = staffing.get_staff(request.user, staff_id)
    if request.method == "POST":
        new_secrets.forget(request, f"link {staff_id}")
        return redirect("people")
    if handover := _new_link(request, staff):
        return render(request, "admin/link.html", handover._asdict())
    return redirect("person", staff_id)


def change_address(request: StaffRequest, staff_id: int) -> HttpResponse:
    staff = staffing.get_staff(request.user, staff_id)
    form = AddressForm(posted(request), staff)
    if handover := submit(form, addresses.change_for, request.user, staff_id):
        return _hand_over(request, handover) if handover.link else redirect("person", staff_id)
    return _step(request, "invitation" if staff.is_invited else "address", staff, form)


@require_POST
def keep_address(request: StaffRequest, staff_id: int) -> HttpResponse:
    addresses.cancel(request.user, staffing.get_staff(request.user, staff_id).pk)
    return redirect("person", staff_id)


def remove_second_factor(request: StaffRequest, staff_id: int) -> HttpResponse:
    staff, form = staffing.get_staff(request.user, staff_id), ReasonForm(posted(request))
    if submit(form, staffing.remove_second_factor, request.user, staff_id):
        messages.success(request, _("%s can now sign in and set up another.") % staff)
        return redirect("person", staff_id)
    return _step(request, "factor", staff, form)


def transfer(request: StaffRequest, staff_id: int) -> HttpResponse:
    staff = staffing.get_staff(request.user, staff_id)
    form = TransferForm(posted(request), departures.takers(request.user, staff_id))
    if moved := submit(form, departures.transfer, request.user, staff_id):
        for kind in form.cleaned_data["kinds"]:
            said = TRANSFERRED[kind, kind in moved.kinds]
            messages.success(request, said % {"name": moved.taker})
        return redirect("person", staff_id)
    return _step(request, "transfer", staff, form)


def _step(request: StaffRequest, step: str, staff: Staff, form: Form) -> HttpResponse:
    return render(request, "admin/step.html", {"step": step, "staff": staff, "form": form})


def _hand_over(request: StaffRequest, handover: Handover) -> HttpResponse:
    staff, link = handover.staff, handover.link
    if link is None:
        said = _("Aside will email a link to %s. It works once, for three days.")
        messages.success(request, said % staff.email)
        return redirect("person", staff.pk)
    new_secrets.hold(request, f"link {staff.pk}", link)
    return redirect("link", staff.pk)


def _new_link(request: StaffRequest, staff: Staff) -> Handover | None:
    link = new_secrets.held(request, f"link {staff.pk}")
    if not (link and passwords.still_works(staff, link)):
        return None
    mail = staff.mails.filter(kind=Mail.Kind.INVITATION).first() if staff.is_invited else None
    return Handover(staff, link, mail)
