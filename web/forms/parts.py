"""Lists of like things in an editor, which can be added to, put in order and removed from."""

from typing import Any, ClassVar

from django import forms
from django.forms.formsets import DELETION_FIELD_NAME, ORDERING_FIELD_NAME
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

Data = dict[str, Any]


class Part(forms.Form):
    most: ClassVar[int]
    spare: ClassVar[int] = 1  # how many blank ones are offered
    adding: ClassVar[Any]
    removing: ClassVar[Any]

    @property
    def heading(self) -> str:
        return str(next(iter(self)).value() or self.adding)

    @property
    def blank(self) -> bool:
        return self.empty_permitted and not (self.is_bound and self.has_changed())

    @property
    def removed(self) -> bool:
        return DELETION_FIELD_NAME in self.fields and bool(self[DELETION_FIELD_NAME].data)

    @property
    def faulty(self) -> bool:
        return not self.removed and bool(self.errors)


class Parts(forms.BaseFormSet):  # type: ignore[type-arg]
    def add_fields(self, form: Part, index: int | None) -> None:
        super().add_fields(form, index)
        form.fields[ORDERING_FIELD_NAME].label = _("Its place in the order")
        if DELETION_FIELD_NAME in form.fields:
            form.fields[DELETION_FIELD_NAME].label = form.removing

    @property
    def faulty(self) -> bool:
        return self.is_bound and (
            not self.management_form.is_valid() or any(f.faulty for f in self)
        )

    def kept(self) -> list[tuple[Any, Data]]:
        """Each form with its data. One given a place that another has pushes that one along."""

        def place(numbered: tuple[int, Part]) -> tuple[int, int]:
            was, form = numbered
            now = form.cleaned_data[ORDERING_FIELD_NAME]
            return (was, 0) if now is None else (now, now - was)

        filled = (each for each in enumerate(self, 1) if not (each[1].blank or each[1].removed))
        return [
            (form, {name: form.cleaned_data[name] for name in form.base_fields})
            for _was, form in sorted(filled, key=place)
        ]


def parts_of(form: type[Part], posted: QueryDict | None, prefix: str, stored: Any) -> Parts:
    """What was posted is read by itself, so it means the same whatever is stored by now."""
    kind = forms.formset_factory(
        form,
        Parts,
        extra=form.spare,
        max_num=form.most,
        absolute_max=form.most,
        can_order=True,
        can_delete=True,
        can_delete_extra=False,
    )
    parts = kind(posted, prefix=prefix, initial=list(stored) if posted is None else None)
    assert isinstance(parts, Parts)
    return parts
