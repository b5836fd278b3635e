from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.choices import BaseChoiceIterator
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from people.notices import REASON_LIMIT
from people.text import folded, printable
from sessions_app.content import scenario as limits


def tick_field(label: Any, initial: bool = False) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, initial=initial)


def date_field(label: Any, required: bool = False) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(label=label, widget=widget, required=required)


class TextField(forms.CharField):
    def to_python(self, value: Any) -> Any:
        """A browser sends a line break as two characters, which must count as one."""
        return super().to_python(value and printable(str(value)))


def text_field(label: Any, limit: int, rows: int = 1, **more: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows > 1 else forms.TextInput()
    return TextField(label=label, max_length=limit, widget=widget, **more)


class LinesField(forms.Field):
    def __init__(self, label: Any, help_text: Any = None) -> None:
        help_text = help_text or _("One on each line.")
        widget = forms.Textarea({"rows": 3})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return value if isinstance(value, str | None) else "\n".join(value)

    def to_python(self, value: Any) -> Any:
        lines = [line.strip() for line in printable(value or "").splitlines() if line.strip()]
        if len(lines) > limits.LIST_LIMIT or max(map(len, lines), default=0) > limits.LINE_LIMIT:
            message = _("Give up to %(lines)d lines, of up to %(length)d characters each.")
            sizes = {"lines": limits.LIST_LIMIT, "length": limits.LINE_LIMIT}
            raise forms.ValidationError(message % sizes)
        return lines

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(initial or (data or "").strip())


class NamedLinesField(LinesField):
    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            value = [f"{name}: {text}" for name, text in value.items()]
        return super().prepare_value(value)

    def to_python(self, value: Any) -> Any:
        pairs = [[part.strip() for part in line.split(":", 1)] for line in super().to_python(value)]
        if not all(len(pair) == 2 and all(pair) for pair in pairs):
            raise forms.ValidationError(_("Start each line with a name and a colon."))
        names = [folded(name) for name, _text in pairs]
        if twice := next((name for name, _text in pairs if names.count(folded(name)) > 1), None):
            raise forms.ValidationError(_("Give “%s” just one line.") % twice)
        return dict(pairs)


def reason_field(help_text: Any) -> forms.CharField:
    return text_field(_("Your reason"), REASON_LIMIT, 2, help_text=help_text)


class Flat(BaseChoiceIterator):
    """Choices that Django need not search, several times over, for groups of options."""

    def __init__(self, *pairs: tuple[Any, Any]) -> None:
        self.pairs = pairs

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return iter(self.pairs)


class LongSelect(forms.Select):
    """Django renders a template for each option, which is slow for a district's staff."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)
        option = '<option value="{}"{}>{}</option>'.format
        options = "".join(
            option(escape(str(key)), " selected" if str(key) in chosen else "", escape(str(label)))
            for key, label in self.choices
        )
        attributes = flatatt(self.build_attrs(self.attrs, attrs) | {"name": name})
        return SafeString(f"<select{attributes}>{options}</select>")


def staff_field(
    label: Any, staff: Iterable[tuple[int, str]], blank: Any, **more: Any
) -> forms.Field:
    choices = Flat(("", blank), *staff)
    return forms.TypedChoiceField(
        label=label, choices=choices, widget=LongSelect, coerce=int, empty_value=None, **more
    )
