from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec.structs import replace

from debrief import kinds
from debrief.promises import Writer
from debrief.views import Bar, PromptView
from people.rounding import rounded
from people.text import folded


def tallied(prompt: PromptView, answers: Sequence[Sequence[str]]) -> PromptView:
    """A tally holds only the prompt's own words, so it is always safe to project."""
    if prompt.kind not in kinds.TALLIED:
        return prompt
    options = kinds.options(prompt.kind, prompt.choices)
    spelled = {folded(option): option for option in options}
    counts = Counter(dict(zip(options, prompt.hands, strict=False)))
    counts.update(spelled.get(folded(value), "") for values in answers for value in values)
    bars = [Bar(option, counts[option]) for option in options]
    if counts[""]:
        bars.append(Bar(_("Another word"), counts[""]))
    if prompt.kind not in kinds.SCALES or not counts.total():
        return replace(prompt, tally=bars)
    mean = sum(int(bar.label) * bar.count for bar in bars) / counts.total()
    return replace(prompt, tally=bars, mean=rounded(mean, 1), count=counts.total() - prompt.repeats)


def uncharted_hands(prompt: PromptView) -> dict[str, list[Bar]]:
    """By asking, each show of hands that another has replaced in the chart."""
    options = kinds.options(prompt.kind, prompt.choices)
    return {
        each.asked: [Bar(*bar) for bar in zip(options, each.counts, strict=True) if bar[1]]
        for each in prompt.shows_of_hands
        if not each.charted
    }


def caveats(prompt: PromptView) -> Iterator[str]:
    """What to say under a chart."""
    if prompt.includes_earlier:
        yield _("These totals include answers to an earlier question.")
    if prompt.repeats:
        sentence = ngettext(
            "These totals include %d repeat answer. With no names, it can’t be left out.",
            "These totals include %d repeat answers. With no names, they can’t be left out.",
            prompt.repeats,
        )
        yield sentence % prompt.repeats


def describe_answered(prompt: PromptView, whose: Writer | None, expected: Collection[int]) -> str:
    """How far they have got, and how many answers are listed if that differs.

    `expected` is the participants who are here, or for a table's answer the tables' numbers.
    """
    total = len(prompt.given)
    listed = ngettext("%d answer", "%d answers", total) % total
    if whose is None or prompt.unnamed:
        return listed
    now = [answer for answer in prompt.given if not prompt.is_earlier(answer.asked)]
    if whose == "table":
        sentence = _("%(count)d of %(here)d tables have answered")
        writers = {answer.table for answer in now if not answer.participant}
    else:
        sentence = _("%(count)d of %(here)d have answered")
        writers = {answer.participant for answer in now}
    count = len(writers.intersection(expected))
    sentence %= {"count": count, "here": len(expected)}
    return sentence if count == total else f"{sentence} · {_('%s in all') % listed}"


def describe_mean(prompt: PromptView) -> str:
    low, high = prompt.choices
    sentence = _("Mean %(mean)s, n = %(count)d. 1 is “%(low)s”, and 5 is “%(high)s”.")
    return sentence % {"mean": prompt.mean, "count": prompt.count, "low": low, "high": high}
