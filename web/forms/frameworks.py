"""The editor that turns a framework into fields and back."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from debrief.frameworks import shapes
from debrief.kinds import Kind
from people.refusals import Invalid
from sessions_app.content import scenario as limits
from web.forms.fields import LinesField, NamedLinesField, text_field, tick_field
from web.forms.library import Data, Part, game_choices


class ChoiceForm(forms.Form):
    framework = forms.ChoiceField(label=_("Framework"))
    short = forms.BooleanField(label=_("Use its short form"), required=False)

    def __init__(self, data: Any, frameworks: list[shapes.Framework], **initial: Any) -> None:
        super().__init__(data, initial=initial)
        self.fields["framework"].choices = [(each.id, each.title) for each in frameworks]  # type: ignore[attr-defined]


class FrameworkForm(forms.Form):
    title = text_field(_("Title"), limits.TITLE_LIMIT)
    about = text_field(_("In a sentence"), limits.LINE_LIMIT, 2)
    redirect = text_field(
        _("What to say if someone shares something real"), limits.PASSAGE_LIMIT, 3
    )


class Removable(Part):
    """Emptying its first box removes it, whatever the rest say."""

    def has_changed(self) -> bool:
        return bool((next(iter(self)).data or "").strip())


class PhaseForm(Removable):
    title = text_field(_("Title"), limits.TITLE_LIMIT)
    minutes = forms.IntegerField(
        label=_("Minutes, as a share of the whole"),
        min_value=1,
        max_value=shapes.LONGEST_PHASE,
        initial=5,
    )
    script = text_field(_("What you could say"), limits.PASSAGE_LIMIT, 3)
    follow_ups = LinesField(_("Follow-up questions"))
    short = tick_field(_("Keep it in the short form"), initial=True)
    scenario_questions = tick_field(_("Add the scenario’s own questions to its follow-ups"))


class QuestionForm(Removable):
    text = text_field(_("The question"), limits.LINE_LIMIT, 2)
    kind = forms.ChoiceField(
        label=_("Answered with"),
        choices=[each for each in Kind.choices if each[0] not in (Kind.COMFORT, Kind.FOLLOW_UP)],
        initial=Kind.TEXT,
    )
    game = forms.ChoiceField(label=_("Asked after"), required=False, choices=game_choices)
    skill = forms.TypedChoiceField(
        label=_("Skill"), required=False, empty_value=None, choices={"": "", **limits.SKILLS}
    )
    choices = LinesField(_("Choices"), _("One on each line. Most kinds have their own already."))
    moments = NamedLinesField(
        _("Wording when there is a moment to quote"),
        _("Optional. One on each line, best first, as “stayed: Why did {voice} win?”"),
    )
    samples = LinesField(_("What practice players answer"))
    unnamed = tick_field(_("Collect the answers without names, here and in the rest of this phase"))
    short = tick_field(_("Keep it in the short form"), initial=True)


class Editor:
    """Each phase, and each phase's questions, end with a blank one for adding to."""

    def __init__(self, posted: QueryDict | None, framework: Data) -> None:
        self.outline = FrameworkForm(posted, initial=framework)
        self.phases: list[tuple[PhaseForm, list[QuestionForm]]] = []
        phases: list[Data] = [*framework["phases"], {}]
        for number, phase in enumerate(phases[: shapes.MOST_PHASES]):
            asked: list[Data] = [*phase.get("questions", ()), {}][: shapes.MOST_QUESTIONS]
            questions = [
                QuestionForm(posted, prefix=f"p{number}-q{index}", initial=question)
                for index, question in enumerate(asked)
            ]
            self.phases.append((PhaseForm(posted, prefix=f"p{number}", initial=phase), questions))

    @property
    def part_errors(self) -> bool:
        return any(form.errors for phase, questions in self.phases for form in (phase, *questions))

    def framework(self, **outline: Any) -> Data:
        phases = []
        for phase, questions in self.phases:
            asked = [form.cleaned_data for form in questions if form.cleaned_data]
            if phase.cleaned_data and not asked:
                raise Invalid(str(_("“%s” needs a question.") % phase.cleaned_data["title"]))
            if phase.cleaned_data:
                phases.append(phase.cleaned_data | {"questions": asked})
            elif asked and not phase.initial:
                raise Invalid(str(_("Give the new phase a title.")))
        return outline | {"phases": phases}
