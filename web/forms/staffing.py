from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from people.models import Group, Role, Staff
from web.forms.fields import reason_field, staff_field, tick_field


class RolesForm(forms.Form):
    roles = forms.MultipleChoiceField(
        label=_("Roles"),
        help_text=_(
            "Teachers run classes, and therapists a caseload. Reviewers approve reports. "
            "Admins look after people and records. A safeguarding lead reads the concerns that "
            "are passed on, or left unread."
        ),
        choices=Role,
        widget=forms.CheckboxSelectMultiple,
    )


class InviteForm(RolesForm):
    name = forms.CharField(label=_("Name"))
    email = forms.EmailField(label=_("Email"), max_length=254)
    field_order = ["name", "email"]


class RulesForm(forms.Form):
    needs_second_factor = tick_field(_("Everyone needs a second factor to sign in"))
    reviews_everything = tick_field(_("Every session’s report goes for review as it ends"))


class ReasonForm(forms.Form):
    reason = reason_field(_("It is logged, and shown to them."))


class AddressForm(ReasonForm):
    email = forms.EmailField(label=_("New address"), max_length=254)
    field_order = ["email"]

    def __init__(self, data: Any, staff: Staff) -> None:
        super().__init__(data)
        if staff.is_invited:
            del self.fields["reason"]


class TransferForm(forms.Form):
    kinds = forms.MultipleChoiceField(
        label=_("What to transfer"),
        choices={Group.Kind.CLASS: _("Their classes"), Group.Kind.THERAPY: _("Their caseload")},
        widget=forms.CheckboxSelectMultiple,
    )
    reason = reason_field(_("It is logged, and shown to them both."))

    def __init__(self, data: Any, colleagues: Iterable[tuple[int, str]]) -> None:
        super().__init__(data)
        self.fields["to"] = staff_field(_("To"), colleagues, "")
        self.order_fields(["kinds", "to"])
