"""The library's filter, and the editor that turns a scenario into fields and back."""

from typing import Any

from django import forms
from django.http import Http404, QueryDict
from django.utils.translation import gettext_lazy as _

from games.registry import GAMES
from people.text import folded
from sessions_app.content import scenario as limits
from sessions_app.content.editions import edition_of, voices
from sessions_app.content.scenario import SKILLS
from web.forms.fields import LinesField, NamedLinesField, text_field
from web.forms.parts import Data, Part, parts_of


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
    revision = forms.CharField(widget=forms.HiddenInput, required=False)
    game = forms.CharField(widget=forms.HiddenInput)
    edition = forms.CharField(widget=forms.HiddenInput, initial="school")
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


class VoiceLinesField(NamedLinesField):
    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            value = {voices().get(voice, voice): line for voice, line in value.items()}
        return super().prepare_value(value)


class SceneForm(Part):
    singular, plural = _("Scene"), _("Scenes")
    adding, removing = _("Add a scene"), _("Remove this scene")
    most = spare = limits.LIST_LIMIT
    advice = _(
        "Write about Bill. To let the lead’s pronouns be changed, write [he], [him] and [his], "
        "and verbs as [is/are]."
    )

    text = text_field(_("The problem"), limits.PASSAGE_LIMIT, 4)
    consequences = LinesField(_("Ways it could turn out"))
    thoughts = VoiceLinesField(
        _("What practice players say"), _("Optional. One on each line, as “Romeo: Just do it.”")
    )


class CharacterForm(Part):
    singular, plural = _("Character"), _("Characters")
    adding, removing = _("Add a character"), _("Remove them, and everyone’s ties to them")
    most = spare = limits.CAST_LIMIT
    advice = _(
        "Give three to eight, or none to let players make their own. Small tables play the first "
        "few, so the easy way is to relate everyone to the first. If you rename someone, "
        "their relationships follow."
    )

    name = text_field(_("Name"), limits.TITLE_LIMIT)
    trait = text_field(_("In two or three words"), limits.TITLE_LIMIT)
    description = text_field(_("In a sentence"), limits.LINE_LIMIT)
    fear = text_field(_("Fear"), limits.LINE_LIMIT)
    hope = text_field(_("Hope"), limits.LINE_LIMIT)
    ties = NamedLinesField(_("Relationships"), _("One on each line, as “Nan: her favourite”."))
    was = forms.CharField(widget=forms.HiddenInput, required=False)  # the name that was shown
    tied = forms.CharField(widget=forms.HiddenInput, required=False)  # and those in its ties


class IdeaForm(Part):
    singular, plural = _("Idea"), _("Ideas for scenes")
    adding, removing = _("Add an idea"), _("Remove this idea")
    most = spare = limits.LIST_LIMIT
    advice = _("Each should work for any of the characters.")

    text = text_field(_("Where it happens"), limits.PASSAGE_LIMIT)
    drive = text_field(_("What they want"), limits.LINE_LIMIT)


_LAYOUTS: dict[str, tuple[type[OutlineForm], dict[str, type[Part]]]] = {
    "screwed": (OutlineForm, {"scenes": SceneForm}),
    "thought_police": (CastOutlineForm, {"characters": CharacterForm, "ideas": IdeaForm}),
}


class Editor:
    def __init__(self, posted: QueryDict | None, scenario: Data) -> None:
        game = scenario.get("game") or (posted and posted.get("game"))
        if game not in _LAYOUTS:
            raise Http404
        outline, parts = _LAYOUTS[game]
        ages = dict(zip(("youngest", "oldest"), scenario.get("ages", ()), strict=False))
        cast = [
            person | {"was": person["name"], "tied": "\n".join(person.get("ties", ()))}
            for person in scenario.get("characters", ())
        ]
        shown = scenario | ages | {"characters": cast}
        self.outline = outline(posted, initial=shown)
        self.parts = {
            name: parts_of(form, posted, name, shown.get(name, ())) for name, form in parts.items()
        }

    @property
    def faulty(self) -> bool:
        return any(parts.faulty for parts in self.parts.values())

    def content(self, youngest: int, oldest: int, **outline: Any) -> Data:
        lists = {name: [data for _form, data in each.kept()] for name, each in self.parts.items()}
        if "characters" in lists:
            removed = [form["was"].data or "" for form in self.parts["characters"] if form.removed]
            _retie(lists["characters"], removed)
        return {**outline, "ages": [youngest, oldest], **lists}


def _retie(cast: list[Data], removed: list[str]) -> None:
    """A name that was shown in a tie means whoever had it. A typed one means whoever has it."""
    had: dict[str, str | None] = dict.fromkeys(folded(name) for name in removed)
    had |= {folded(person.pop("was")): person["name"] for person in cast}
    has = had | {folded(person["name"]): person["name"] for person in cast}
    for person in cast:
        shown = map(folded, person.pop("tied").splitlines())
        names = has | {name: had[name] for name in shown if name in had}
        meant = [names.get(folded(name), name) for name in person["ties"]]
        if any(name and meant.count(name) > 1 for name in meant):  # they were retyped to match
            meant = [has.get(folded(name), name) for name in person["ties"]]
        ties = zip(meant, person["ties"].values(), strict=True)
        person["ties"] = {name: text for name, text in ties if name}
