"""A goal's graph, as one SVG for the page and the files."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from debrief.reports.document import Graph
from records import measures
from records.models import Measure
from records.progress import Course, Point

LEFT, RIGHT, TOP, BOTTOM = 48, 630, 14, 174
MOST_DATES = 12
LEVEL_COLOURS = (
    "#7fb2c9",
    "#f0c36a",
    "#b79ad1",
    "#9cc79a",
    "#e8a0a8",
    "#a9a9a9",
    "#c9b08a",
    "#8ad1c7",
)


class Column(NamedTuple):
    x: float
    label: str
    y: float | None
    target: float
    gap: str
    prompted: list[tuple[float, float, str]]  # each level's top, height and colour


def graph(course: Course, mask: Callable[[str], str] = str) -> Graph:
    goal, points = course.goal, course.points
    baseline, ticks = course.terms.baseline, _ticks(course)
    width = (RIGHT - LEFT) / len(points)
    levels = [*dict.fromkeys(level for point in points for level in point.result.prompted)]
    colours = {level: LEVEL_COLOURS[n % len(LEVEL_COLOURS)] for n, level in enumerate(levels)}

    def height(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    def column(index: int, point: Point) -> Column:
        found, stack = point.result, []
        below = found.score or 0
        for level in (level for level in levels if level in found.prompted):
            above = below + 100 * found.prompted[level] / found.trials
            stack.append((height(above), height(below) - height(above), colours[level]))
            below = above
        dated = index % (len(points) // MOST_DATES + 1) == 0
        return Column(
            x=round(LEFT + width * (index + 0.5), 1),
            label=date_format(point.day, "j M") if dated else "",
            y=None if found.score is None else height(found.score),
            target=height(measures.target_score(point.terms)),
            gap=_gap(point),
            prompted=stack,
        )

    columns = [column(index, point) for index, point in enumerate(points)]
    context = {
        "columns": columns,
        "width": width,
        "runs": [
            [*run] for measured, run in groupby(columns, lambda c: c.y is not None) if measured
        ],
        "ticks": [(height(tick), measures.shown(goal.measure, tick)) for tick in ticks],
        "baseline": None if baseline is None else height(baseline),
        "levels": [(mask(level), colour) for level, colour in colours.items()],
        "score": _("Independent") if goal.measure == Measure.TRIALS else _("Result"),
        "box": (LEFT, RIGHT, TOP, BOTTOM),
    }
    alt = _("A graph of “%s”. The table after it has the same figures.") % mask(course.terms.label)
    return Graph(render_to_string("records/graph.svg", context), alt)


def _ticks(course: Course) -> range:
    if course.goal.measure != Measure.COUNT:
        return measures.RANGES.get(course.goal.measure, range(0, 101, 20))
    values = [v for p in course.points for v in (p.result.score, p.terms.target) if v]
    most = int(max(3, course.terms.baseline or 0, *values)) + 1
    step = most // 6 + 1
    return range(0, most + step, step)


def _gap(point: Point) -> str:
    if point.result.score is not None:
        return ""
    if point.absent or point.result.passes:
        return _("Absent") if point.absent else _("Passed")
    return _("No opportunity") if point.result.no_opportunity else _("Not recorded")
