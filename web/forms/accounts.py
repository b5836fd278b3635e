import zoneinfo
from functools import cache
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from web.forms.fields import LongSelect


@cache
def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(zoneinfo.available_timezones())]


def _email() -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": "username"})
    return forms.EmailField(label=_("Email"), max_length=254, widget=widget)


def _password(label: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "current-password"})
    return forms.CharField(label=label, strip=False, widget=widget)


def _new_password(label: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)
    hint = _("At least 10 characters.")
    return forms.CharField(label=label, help_text=hint, strip=False, widget=widget)


class SetupForm(forms.Form):
    name = forms.CharField(label=_("Your name"), widget=forms.TextInput({"autocomplete": "name"}))
    organisation = forms.CharField(label=_("School or practice"))
    email = _email()
    password = _new_password(_("Password"))
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_zones,
        initial="UTC",
        widget=LongSelect({"data-local-zone": True}),
    )


class PasswordForm(forms.Form):
    password = _password(_("Password"))


class SignInForm(PasswordForm):
    email = _email()
    field_order = ["email", "password"]


class EmailForm(forms.Form):
    email = _email()


class NewPasswordForm(forms.Form):
    password = _new_password(_("Choose a password"))


class ChangePasswordForm(forms.Form):
    old = _password(_("Current password"))
    password = _new_password(_("New password"))


class AddressForm(PasswordForm):
    email = forms.EmailField(label=_("New address"), max_length=254)
    field_order = ["email", "password"]


class NameForm(forms.Form):
    name = forms.CharField(label=_("Your name"))


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code"),
        widget=forms.TextInput({"autocomplete": "one-time-code", "autofocus": True}),
    )


class OrganisationForm(forms.Form):
    name = forms.CharField(label=_("School or practice"))
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_zones, widget=LongSelect)
    help_contact = forms.CharField(
        label=_("Who students can talk to"),
        help_text=_(
            "Shown at the foot of every student’s screen, such as “the counsellor in room 12”."
        ),
        required=False,
    )
    original_edition = forms.BooleanField(
        label=_("Offer the games’ original editions too, with harsher content for older groups"),
        required=False,
    )
