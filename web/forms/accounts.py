import zoneinfo
from functools import cache

from django import forms
from django.utils.translation import gettext_lazy as _


@cache
def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(zoneinfo.available_timezones())]


def _email() -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": "username"})
    return forms.EmailField(label=_("Email"), max_length=254, widget=widget)


class SetupForm(forms.Form):
    name = forms.CharField(label=_("Your name"), widget=forms.TextInput({"autocomplete": "name"}))
    organisation = forms.CharField(label=_("School or practice"))
    email = _email()
    password = forms.CharField(
        label=_("Password"),
        help_text=_("At least 10 characters."),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_zones,
        initial="UTC",
        widget=forms.Select({"data-local-zone": True}),
    )


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


class SignInForm(PasswordForm):
    email = _email()
    field_order = ["email", "password"]


class OrganisationForm(forms.Form):
    name = forms.CharField(label=_("School or practice"))
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_zones)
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
