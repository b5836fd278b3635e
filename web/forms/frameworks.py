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
from web.forms.library import game_choices
from web.forms.parts import Data, Part, parts_of


class ChoiceForm(forms.Form):
    framework = forms.ChoiceField(label=_("Framework"))
    short = forms.BooleanField(label=_("Use its short form"), required=False)
    rest = tick_field(_("For the rest of the series too"))

    def __init__(self, data: Any, frameworks: list[shapes.Framework], **initial: Any) -> None:
        super().__init__(data, initial=initial)
        self.fields["framework"].choices = [(each.id, each.title) for each in frameworks]  # type: ignore[attr-defined]


class FrameworkForm(forms.Form):
    revision = forms.CharField(widget=forms.HiddenInput, required=False)
    title = text_field(_("Title"), limits.TITLE_LIMIT)
    about = text_field(_("In a sentence"), limits.LINE_LIMIT, 2)
    redirect = text_field(
        _("What to say if someone shares something real"), limits.PASSAGE_LIMIT, 3
    )


class PhaseForm(Part):
    most = shapes.MOST_PHASES
    adding, removing = _("Add a phase"), _("Remove this phase, with its questions")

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


class QuestionForm(Part):
    most = shapes.MOST_QUESTIONS
    adding, removing = _("Add a question"), _("Remove this question")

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
        _(
            "Optional. One on each line, best first, as “stayed: Why did {voice} win?” "
            "If you reword the question, Aside’s own wordings here give way to yours."
        ),
    )
    samples = LinesField(_("What practice players answer"))
    unnamed = tick_field(_("Collect the answers without names, here and in the rest of this phase"))
    short = tick_field(_("Keep it in the short form"), initial=True)


class Editor:
    """Each phase, and each phase's questions, end with a blank one for adding to."""

    def __init__(self, posted: QueryDict | None, framework: Data) -> None:
        self.outline = FrameworkForm(posted, initial=framework)
        self.phases = parts_of(PhaseForm, posted, "phases", framework.get("phases", ()))
        self.questions = {
            phase.prefix: parts_of(
                QuestionForm,
                posted,
                f"{phase.prefix}-questions",
                phase.initial.get("questions", ()),
            )
            for phase in self.phases
        }

    @property
    def faulty(self) -> bool:
        kept = (self.questions[phase.prefix] for phase in self.phases if not phase.removed)
        return self.phases.faulty or any(questions.faulty for questions in kept)

    def content(self, **outline: Any) -> Data:
        if any(phase.blank and self.questions[phase.prefix].kept() for phase in self.phases):
            raise Invalid(str(_("Give the new phase a title, and something to say.")))
        phases = [
            phase | {"questions": [data for _form, data in self.questions[form.prefix].kept()]}
            for form, phase in self.phases.kept()
        ]
        for phase in phases:
            if not phase["questions"]:
                raise Invalid(str(_("“%s” needs a question.") % phase["title"]))
        return outline | {"phases": phases}
