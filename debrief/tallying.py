from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _
from msgspec.structs import replace

from debrief import kinds
from debrief.views import Bar, PromptView
from people.rounding import rounded


def tallied(prompt: PromptView, answers: Sequence[Sequence[str]]) -> PromptView:
    """A tally holds only the prompt's own words, so it is always safe to project."""
    if prompt.kind not in kinds.TALLIED:
        return prompt
    options = kinds.options(prompt.kind, prompt.choices)
    spelled = {option.casefold(): option for option in options}
    counts = Counter(dict(zip(options, prompt.hands, strict=False)))
    counts.update(spelled.get(value.casefold(), "") for values in answers for value in values)
    bars = [Bar(option, counts[option]) for option in options]
    if counts[""]:
        bars.append(Bar(_("Another word"), counts[""]))
    if prompt.kind not in kinds.SCALES or not counts.total():
        return replace(prompt, tally=bars)
    mean = sum(int(bar.label) * bar.count for bar in bars) / counts.total()
    return replace(prompt, tally=bars, mean=rounded(mean, 1), count=counts.total())


def describe_mean(prompt: PromptView) -> str:
    low, high = prompt.choices
    sentence = _("Mean %(mean)s, n = %(count)d. 1 is “%(low)s”, and 5 is “%(high)s”.")
    return sentence % {"mean": prompt.mean, "count": prompt.count, "low": low, "high": high}
