from collections.abc import Collection
from typing import Literal

from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import replace


class Quote(Struct, frozen=True):
    """Words spoken in role. The text is empty when they were said aloud and not typed."""

    kind: Literal["scene", "said", "thought", "outcome", "fact"]  # a fact is in Aside's words
    label: str
    text: str
    role: str = ""
    number: int | None = None
    struck: bool = False
    note: str = ""
    line: int | None = None  # where the words stand in the log
    pivot: bool = False  # the thought that a retake swaps


class Passage(Struct, frozen=True):
    title: str
    quotes: tuple[Quote, ...]


class Moment(Struct, frozen=True):
    kind: str
    title: str
    weight: int
    about: tuple[int, int]  # a scene's line, and a line in it or 0, so that nothing is asked twice
    facts: dict[str, str]  # what a prompt's wording may fill in
    quotes: tuple[Quote, ...]

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.about[0]}-{self.about[1]}"

    @staticmethod
    def kind_of(key: str) -> str:
        return key.partition("-")[0]

    @property
    def quotable(self) -> bool:
        return any(quote.text for quote in self.quotes if quote.kind != "scene")


def without(quotes: tuple[Quote, ...], lines: Collection[int]) -> tuple[Quote, ...]:
    return tuple(quote for quote in quotes if quote.line not in lines)


def pivoted(quotes: tuple[Quote, ...], line: int | None) -> tuple[Quote, ...]:
    """A scene's quotes, with the thought on that line marked as the one to swap."""
    return tuple(
        replace(quote, pivot=True, note=_("Swap this one"))
        if quote.kind == "thought" and quote.line == line
        else quote
        for quote in quotes
    )
