"""Finds students' names in free text. A nickname or a description will get past it."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from people.models import Student

_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]")


def _spellings(students: Iterable[Student]) -> re.Pattern[str]:
    """Any whole name or part of one, in any case and with or without its accents."""
    whole = {
        _plain(name) for student in students for name in (student.name, student.preferred_name)
    }
    parts = {part for name in whole for part in re.split(r"[\s-]+", name)}
    names = sorted((n for n in whole | parts if len(n.strip(".")) > 1), key=len, reverse=True)
    # Scripts that put no spaces between words give a name no edges to find.
    patterns = (
        re.escape(name)
        if _UNSPACED.search(name)
        else rf"(?<![^\W\d_]){re.escape(name)}(?![^\W\d_])"
        for name in names
    )
    return re.compile("|".join(patterns) or "(?!)")


def _plain(text: str) -> str:
    """Letter for letter, so that a place in the result is the same place in the text."""
    return "".join(
        unicodedata.normalize("NFD", letter.lower())[0] if letter < "\u2000" else letter
        for letter in text
    ).replace("’", "'")


def names_in(text: str, students: Iterable[Student]) -> list[str]:
    found = _spellings(students).finditer(_plain(text))
    return list(dict.fromkeys(text[match.start() : match.end()] for match in found))


def masker(students: Iterable[Student], instead: str) -> Callable[[str], str]:
    pattern = _spellings(students)

    def mask(text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        for match in reversed(list(pattern.finditer(_plain(text)))):
            text = text[: match.start()] + instead + text[match.end() :]
        return text

    return mask
