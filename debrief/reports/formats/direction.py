"""Keeps right-to-left words in their place in a line that Aside has put together.

Left alone, Arabic or Hebrew draws in whatever stands between it and the next such word. In
"Ana: A · B: yes", an Arabic answer A would change places with an Arabic name B. This works on
finished text, so it also serves reports that were pinned or released earlier.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

LEFT_MARK, RIGHT_MARK, ISOLATE, END_ISOLATE = "\u200e", "\u200f", "\u2067", "\u2069"
BETWEEN_ITEMS, AFTER_NAME = " · ", ": "

_SCRIPTS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT = re.compile(f"[{_SCRIPTS}]")
_LEFT = re.compile(rf"[^\W\d_{_SCRIPTS}]")
# Words of one direction, with the spaces and numbers between them.
_RIGHT_PHRASE = re.compile(rf"([{_SCRIPTS}](?:[{_SCRIPTS}\d \u200c\u200d-]*[{_SCRIPTS}])?)")
_LEFT_PHRASE = re.compile(rf"({_LEFT.pattern}(?:[^{_SCRIPTS}\n]*{_LEFT.pattern})?)")
# Pasted with someone's words, these would reach past them into the next person's.
_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


class Stretch(NamedTuple):
    text: str
    leftwards: bool


def runs_leftwards(text: str) -> bool:
    """By most of its words, since an English sentence may start with an Arabic name."""
    if BETWEEN_ITEMS in text or not _RIGHT.search(text):
        return False
    words = [bool(_RIGHT.search(word)) for word in text.split() if any(map(str.isalpha, word))]
    lead = words.count(True) - words.count(False)
    return lead > 0 or (lead == 0 and words[:1] == [True])


def marked(text: str) -> str:
    """For the page and the PDF, which both go by a line's first mark or letter."""
    text = _OVERRIDES.sub("", text)
    if runs_leftwards(text):
        return text if _RIGHT.match(text) else RIGHT_MARK + text
    if not _RIGHT.search(text):
        return text
    parts = (ISOLATE + part + END_ISOLATE if left else part for part, left in _parts(text))
    return LEFT_MARK + "".join(parts)


def stretches(text: str) -> list[Stretch]:
    """For Word, which has no isolates, and must be told the direction of each run of text."""
    text = _OVERRIDES.sub("", text)
    if runs_leftwards(text):
        return [*_split(_LEFT_PHRASE, text, found_leftwards=False)]
    found = []
    for part in _parts(text):
        if part.leftwards:
            found += [*_split(_LEFT_PHRASE, part.text, False), Stretch(LEFT_MARK, False)]
        else:
            found.append(part)
    return found


def _parts(text: str) -> Iterator[Stretch]:
    """Of a line that runs left to right. In a list, each name and each answer stands whole."""
    if not _RIGHT.search(text):
        yield Stretch(text, False)
        return
    pieces = [text]
    if BETWEEN_ITEMS in text:
        items = re.split(f"({BETWEEN_ITEMS})", text)
        pieces = [piece for item in items for piece in item.partition(AFTER_NAME)]
    for piece in pieces:
        if runs_leftwards(piece):
            yield Stretch(piece, True)
        else:
            yield from _split(_RIGHT_PHRASE, piece, found_leftwards=True)


def _split(phrase: re.Pattern[str], text: str, found_leftwards: bool) -> Iterator[Stretch]:
    for index, piece in enumerate(phrase.split(text)):
        if piece:
            yield Stretch(piece, found_leftwards if index % 2 else not found_leftwards)
