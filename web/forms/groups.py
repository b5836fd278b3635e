from django import forms
from django.utils.translation import gettext_lazy as _

from people.models import Group


class GroupNameForm(forms.Form):
    name = forms.CharField(label=_("Group name"))


class NamesForm(forms.Form):
    names = forms.CharField(
        label=_("Students"),
        help_text=_(
            "Type or paste one name per line. Put a preferred name in brackets: Robert (Rae) Diaz."
        ),
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
    )


class GroupForm(GroupNameForm, NamesForm):
    kind = forms.ChoiceField(
        label=_("Kind of group"),
        help_text=_(
            "A therapy group shows no list of names to join, and starts with countdowns off."
        ),
        choices=Group.Kind,
        initial=Group.Kind.CLASS,
        widget=forms.RadioSelect,
    )
    field_order = ["name", "names", "kind"]


class StudentForm(forms.Form):
    name = forms.CharField(label=_("Full name"), help_text=_("Only you see this."))
    preferred_name = forms.CharField(
        label=_("Preferred name"), help_text=_("Classmates and reports see this.")
    )
