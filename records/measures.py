"""What can be recorded against each kind of goal, and what one session's marks come to."""

import statistics
from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from people.refusals import Invalid
from people.rounding import rounded
from records.models import Goal, Measure, Terms

PROMPTED, MOST_PLACES = "prompted:", 3
PASSED, NO_OPPORTUNITY = "passed", "no_opportunity"
RANGES: dict[str, range] = {Measure.RATING: range(1, 6), Measure.SCALING: range(-2, 3)}


class Option(NamedTuple):
    mark: str
    label: str
    letter: str  # stands in for the label on a screen that students can see


class Result(Struct, frozen=True):
    """With no `score`, nothing was measured, which is not the same as nought.

    For trials the score is the percentage that were independent. `met` is None where there was
    too little to tell.
    """

    score: float | None = None
    met: bool | None = None
    trials: int = 0
    independent: int = 0
    prompted: dict[str, int] = {}
    passes: int = 0
    no_opportunity: bool = False


def options(goal: Goal, terms: Terms) -> list[Option]:
    """A mark keeps its letter through any edit, so a printed key or an offline pad stays true."""
    order = lettered(goal)
    return [
        Option(mark, label, _letter(order.index(mark)))
        for mark, label in labels(goal.measure, terms).items()
    ]


def lettered(goal: Goal) -> list[str]:
    """Every mark that the goal has had, in the order of their letters."""
    newest_first = [*goal.versions.all()][::-1]
    marks = (mark for terms in newest_first for mark in labels(goal.measure, terms))
    return list(dict.fromkeys([*goal.lettered, *marks]))


def _letter(index: int) -> str:
    times, place = divmod(index, len(ascii_uppercase))
    return ascii_uppercase[place] * (times + 1)


def labels(measure: str, terms: Terms) -> dict[str, str]:
    """What may be recorded, and what each mark is called."""
    if measure == Measure.TRIALS:
        prompted = {PROMPTED + level: level for level in terms.prompt_levels}
        scored = {"independent": _("Independent"), **prompted, "missed": _("Not yet")}
    elif measure == Measure.COUNT:
        scored = {"1": _("It happened"), "0": _("It didn’t happen")}
    else:
        scored = {str(value): shown(measure, value) for value in RANGES[measure]}
    return scored | {PASSED: _("Passed"), NO_OPPORTUNITY: _("No opportunity")}


def mark_named(goal: Goal, terms: Terms, name: str) -> str:
    known = options(goal, terms)
    for option in known:
        if name in (option.mark, option.letter):
            return option.mark
    raise Invalid(_("Choose one of: %s.") % ", ".join(option.mark for option in known), "mark")


def result(measure: str, terms: Terms, marks: Sequence[str]) -> Result:
    scored = [mark for mark in marks if mark not in (PASSED, NO_OPPORTUNITY)]
    passes = marks.count(PASSED)
    if not scored:
        return Result(passes=passes, no_opportunity=NO_OPPORTUNITY in marks)
    if measure == Measure.TRIALS:
        trials, independent = len(scored), scored.count("independent")
        prompted = Counter(m.removeprefix(PROMPTED) for m in scored if m.startswith(PROMPTED))
        met = _trials_met(terms, independent, trials)
        return Result(100 * independent / trials, met, trials, independent, dict(prompted), passes)
    values = [int(mark) for mark in scored]
    score = {Measure.COUNT: sum(values), Measure.RATING: statistics.fmean(values)}.get(
        Measure(measure), values[-1]
    )
    return Result(
        score, score <= terms.target if terms.at_most else score >= terms.target, passes=passes
    )


def shown(measure: str, value: float, target: float | None = None) -> str:
    """With more places if it would otherwise be rounded onto a target that it isn't on."""
    places = 0 if measure == Measure.TRIALS else 1
    while places < MOST_PLACES and value != target == rounded(value, places):
        places += 1
    sign = "+" if measure == Measure.SCALING and value else ""
    number = f"{rounded(value, places):{sign}g}".replace("-", "−")
    return f"{number}%" if measure == Measure.TRIALS else number


def target_score(terms: Terms) -> float:
    return 100 * terms.target / terms.out_of if terms.out_of else terms.target


def criterion(measure: str, terms: Terms) -> str:
    if measure == Measure.TRIALS:
        level = _("%(target)d of %(out_of)d independently") % vars(terms)
    else:
        level = (_("%s or less") if terms.at_most else _("%s or more")) % shown(
            measure, terms.target
        )
    sentence = ngettext(
        "%(level)s, in one session", "%(level)s, across %(running)d sessions running", terms.running
    )
    return sentence % {"level": level, "running": terms.running}


def describe(measure: str, terms: Terms, found: Result) -> str:
    passes = [ngettext("passed once", "passed %(n)d times", found.passes) % {"n": found.passes}]
    parts = passes if found.passes else []
    if found.score is None:
        return (
            parts[0]
            if parts
            else _("no opportunity")
            if found.no_opportunity
            else _("not recorded")
        )
    score = shown(measure, found.score, target_score(terms))
    if measure == Measure.TRIALS:
        counts = {"independent": found.independent, "trials": found.trials, "score": score}
        lead = [_("independent in %(independent)d of %(trials)d (%(score)s)") % counts]
        lead += [
            _("%(count)d with a prompt (%(level)s)") % {"count": count, "level": level}
            for level, count in found.prompted.items()
        ]
    elif measure == Measure.SCALING:
        lead = [f"{score}, “{terms.anchors[int(found.score) + 2]}”"]
    else:
        lead = [(_("counted %s") if measure == Measure.COUNT else _("rated %s of 5")) % score]
    return "; ".join(lead + parts)


def _trials_met(terms: Terms, independent: int, trials: int) -> bool | None:
    """One out of one does not meet “4 of 5”, but nor does it fail to."""
    out_of = terms.out_of or trials
    if trials >= out_of:
        return independent * out_of >= terms.target * trials
    if independent >= terms.target:
        return True
    return False if trials - independent > out_of - terms.target else None
