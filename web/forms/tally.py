"""One client's marks for one meeting, as fields."""

from collections import Counter
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _

from records import measures
from records.goals import MOST_COUNT
from records.models import Goal, Measure, Observation, Visit
from records.progress import goals_of, point_at
from records.tallies import terms_for


class Row(NamedTuple):
    goal: Goal
    counts: list[forms.BoundField]
    tapped: list[tuple[Observation, forms.BoundField]]


class RatingsField(forms.RegexField):
    def __init__(self, initial: str) -> None:
        super().__init__(
            r"^[1-5]([ ,;]+[1-5])*[ ,;]*$",
            label=_("Ratings, from 1 to 5"),
            initial=initial,
            required=False,
            strip=True,
            error_messages={"invalid": _("Give whole numbers from 1 to 5, such as 4 or 3, 4.")},
        )


class TallyForm(forms.Form):
    def __init__(self, data: Any, visit: Visit) -> None:
        super().__init__(data, prefix=str(visit.pk))
        self.visit = visit
        self.rows = [
            self._row(goal)
            for goal in goals_of(visit.client)
            if not goal.closed_at or point_at(goal, visit)
        ]
        for field in self.fields.values():
            field.show_hidden_initial = True

    def _row(self, goal: Goal) -> Row:
        marks = list(self.visit.observations.filter(terms__goal=goal))
        on_paper = Counter(each.mark for each in marks if each.table is None)
        options = measures.options(goal, terms_for(self.visit, goal))
        names, tapped = [], []
        if goal.measure == Measure.SCALING:  # one level for the session, not a count of each
            names.append(
                self._menu(f"level/{goal.pk}", _("Level"), options, next(iter(on_paper), ""))
            )
        else:
            if goal.measure == Measure.RATING:  # the ratings themselves, not a count of each
                given = [each.mark for each in marks if each.table is None and each.mark.isdigit()]
                names.append(f"ratings/{goal.pk}")
                self.fields[names[-1]] = RatingsField(initial=", ".join(given))
                options = [option for option in options if not option.mark.isdigit()]
            for option in options:
                names.append(f"count/{goal.pk}/{option.mark}")
                self.fields[names[-1]] = forms.IntegerField(
                    label=option.label,
                    widget=forms.NumberInput({"placeholder": _("How many")}),
                    min_value=0,
                    max_value=MOST_COUNT,
                    required=False,
                    initial=on_paper.get(option.mark),
                )
        for each in marks:
            if each.table is not None:
                choices = measures.options(goal, each.terms)
                tapped.append((each, self[self._menu(f"mark/{each.pk}", "", choices, each.mark)]))
        return Row(goal, [self[name] for name in names], tapped)

    def _menu(self, name: str, label: Any, options: list[measures.Option], initial: str) -> str:
        choices = [("", _("No mark")), *((option.mark, option.label) for option in options)]
        self.fields[name] = forms.ChoiceField(
            label=label, choices=choices, initial=initial, required=False
        )
        return name

    def clean(self) -> dict[str, Any]:
        """Only what was changed, so that a tab that has been open a while undoes nothing."""
        changed = set(self.changed_data)
        tallies: dict[str, dict[str, int]] = {
            str(row.goal.pk): {} for row in self.rows if changed & {f.name for f in row.counts}
        }
        corrections = {}
        for name, value in self.cleaned_data.items():
            match name.split("/", 2):
                case ["count", goal, mark] if goal in tallies and value is not None:
                    tallies[goal][mark] = value
                case ["ratings", goal] if goal in tallies:
                    tallies[goal] |= Counter(filter(str.isdigit, value))
                case ["level", goal] if goal in tallies and value:
                    tallies[goal][value] = 1
                case ["mark", observation] if name in changed:
                    corrections[observation] = value or None
        return {"tallies": tallies, "corrections": corrections}
