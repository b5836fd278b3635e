from django import forms
from django.utils.translation import gettext_lazy as _

from web.forms.fields import text_field


class VerdictForm(forms.Form):
    comment = text_field(
        _("Comment"), 2_000, 2, required=False, help_text=_("Needed to return it.")
    )
