"""Every page and file shows one of these, so their numbers cannot disagree."""

from collections.abc import Sequence
from datetime import date
from typing import Literal

from msgspec import Struct

from debrief.moments.shapes import Quote
from debrief.views import Bar

Cell = str | int | float | None


class Figure(Struct, frozen=True):
    label: str
    number: float | None
    value: str
    note: str = ""


class Block(Struct, frozen=True, tag_field="block", tag=str.lower):
    pass


class Heading(Block, frozen=True):
    text: str
    level: int = 1


class Text(Block, frozen=True):
    text: str
    style: Literal["", "quiet", "strong", "lead"] = ""  # the last two introduce what follows


class Figures(Block, frozen=True):
    figures: Sequence[Figure]


class Grid(Block, frozen=True):
    """The first cell of a row names it. With no columns, it is a list of who said what."""

    rows: Sequence[Sequence[Cell]]
    columns: Sequence[str] = ()


class Chart(Block, frozen=True):
    label: str
    bars: Sequence[Bar]


class Graph(Block, frozen=True):
    svg: str
    alt: str


class Quotes(Block, frozen=True):
    """Fiction, and labelled so wherever it is rendered."""

    quotes: Sequence[Quote]


class NewPage(Block, frozen=True):
    pass


class Sheet(Struct, frozen=True):
    name: str
    rows: list[dict[str, Cell]]


class Document(Struct, frozen=True):
    """Blocks are for reading, sheets for spreadsheets and data for programs."""

    kind: str
    title: str
    byline: str
    author: str
    day: date
    footer: str
    blocks: list[Block]
    sheets: list[Sheet]
    data: object
