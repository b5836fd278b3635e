"""The library's filter, and the editor that turns a scenario into fields and back."""

from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from games.registry import GAMES
from people.refusals import Invalid
from sessions_app.content import scenario as limits
from sessions_app.content.editions import edition_of
from sessions_app.content.scenario import SKILLS
from web.forms.fields import LinesField, NamedLinesField, text_field

Data = dict[str, Any]


def game_choices() -> list[tuple[str, Any]]:
    return [("", _("Both")), *((game, edition_of(game).title) for game in GAMES)]


class FilterForm(forms.Form):
    search = forms.CharField(label=_("Search"), required=False, widget=forms.SearchInput)
    game = forms.ChoiceField(label=_("Game"), required=False, choices=game_choices)
    skill = forms.ChoiceField(
        label=_("Skill"), required=False, choices=[("", _("Any")), *SKILLS.items()]
    )
    age = forms.IntegerField(label=_("Age"), required=False, min_value=limits.YOUNGEST)


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Scenario file"),
        help_text=_("A .json file that you or a colleague exported from Aside’s library."),
        widget=forms.FileInput({"accept": ".json,application/json"}),
    )


class OutlineForm(forms.Form):
    title = text_field(_("Title"), limits.TITLE_LIMIT)
    summary = text_field(_("In a sentence"), limits.LINE_LIMIT, 2)
    youngest = forms.IntegerField(
        label=_("Youngest age"), min_value=limits.YOUNGEST, max_value=limits.OLDEST, initial=11
    )
    oldest = forms.IntegerField(
        label=_("Oldest age"), min_value=limits.YOUNGEST, max_value=limits.OLDEST, initial=18
    )
    skills = forms.MultipleChoiceField(
        label=_("Skills"), choices=SKILLS, required=False, widget=forms.CheckboxSelectMultiple
    )
    content_note = text_field(_("What it touches on"), limits.LINE_LIMIT, 2, required=False)
    questions = LinesField(_("Questions for the debrief"))


class CastOutlineForm(OutlineForm):
    setting = text_field(_("The setting"), limits.PASSAGE_LIMIT, 3, required=False)


class Part(forms.Form):
    """One of several alike. Emptying all of its fields removes it."""

    most: ClassVar[int] = limits.LIST_LIMIT

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.empty_permitted = True

    def has_changed(self) -> bool:
        return any((field.data or "").strip() for field in self)


class SceneForm(Part):
    singular, plural = _("Scene"), _("Scenes")
    advice = _(
        "Write about Bill. To let the lead’s pronouns be changed, write [he], [him] and [his], "
        "and verbs as [is/are]. Empty a scene’s boxes to remove it."
    )

    text = text_field(_("The problem"), limits.PASSAGE_LIMIT, 4)
    consequences = LinesField(_("Ways it could turn out"))
    thoughts = NamedLinesField(
        _("What practice players say"), _("Optional. One on each line, as “romeo: Just do it.”")
    )


class CharacterForm(Part):
    singular, plural, most = _("Character"), _("Characters"), limits.CAST_LIMIT
    advice = _(
        "Give three to eight, or none to let players make their own. Small tables play the first "
        "few, so the easy way is to relate everyone to the first."
    )

    name = text_field(_("Name"), limits.TITLE_LIMIT)
    trait = text_field(_("In two or three words"), limits.TITLE_LIMIT)
    description = text_field(_("In a sentence"), limits.LINE_LIMIT)
    fear = text_field(_("Fear"), limits.LINE_LIMIT)
    hope = text_field(_("Hope"), limits.LINE_LIMIT)
    ties = NamedLinesField(_("Relationships"), _("One on each line, as “Nan: her favourite”."))


class IdeaForm(Part):
    singular, plural = _("Idea"), _("Ideas for scenes")
    advice = _("Each should work for any of the characters.")

    text = text_field(_("Where it happens"), limits.PASSAGE_LIMIT)
    drive = text_field(_("What they want"), limits.LINE_LIMIT)


_LAYOUTS: dict[str, tuple[type[OutlineForm], dict[str, type[Part]]]] = {
    "screwed": (OutlineForm, {"scenes": SceneForm}),
    "thought_police": (CastOutlineForm, {"characters": CharacterForm, "ideas": IdeaForm}),
}


class Editor:
    def __init__(self, posted: QueryDict | None, scenario: Data) -> None:
        self.kept: Data = {key: scenario[key] for key in ("game", "edition") if key in scenario}
        self.title = scenario.get("title") or _("Write your own")
        outline, parts = _LAYOUTS[scenario["game"]]
        ages = dict(zip(("youngest", "oldest"), scenario.get("ages", ()), strict=False))
        self.outline = outline(posted, initial=scenario | ages)
        self.parts = {
            name: forms.formset_factory(
                form, extra=form.most, max_num=form.most, absolute_max=form.most
            )(posted, prefix=name, initial=list(scenario.get(name, ())))
            for name, form in parts.items()
        }

    @property
    def part_errors(self) -> bool:
        return self.outline.is_bound and not all(part.is_valid() for part in self.parts.values())

    def scenario(self, youngest: int, oldest: int, **outline: Any) -> Data:
        parts = {
            name: [form.cleaned_data for form in formset if form.cleaned_data]
            for name, formset in self.parts.items()
        }
        if parts.get("scenes") == []:
            raise Invalid(str(_("Write at least one scene.")))
        return {**self.kept, **outline, "ages": [youngest, oldest], **parts}
