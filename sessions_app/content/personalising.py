"""Content is written about Bill, with pronouns and verbs in brackets: `[he] [is/are]`."""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from typing import TypeVar

import msgspec

Content = TypeVar("Content", bound=msgspec.Struct)

LEAD = "Bill"
_FORMS = ("he", "him", "his", "himself", "he’s")
PRONOUNS = {
    "he": _FORMS,
    "she": ("she", "her", "her", "herself", "she’s"),
    "they": ("they", "them", "their", "themselves", "they’re"),
}
_MARKED = re.compile(rf"\b{LEAD}\b|\[([\w’']+)(?:/([\w’']+))?\]")


def personalise(
    content: Content, lead: str = LEAD, pronouns: str = "he", terms: Mapping[str, str] = {}
) -> Content:
    words = {**terms, **dict(zip(_FORMS, PRONOUNS[pronouns], strict=True))}

    def fill(found: re.Match[str]) -> str:
        word, plural = found.groups()
        if word is None:
            return lead
        if plural:
            return str(plural if pronouns == "they" else word)
        filled = words.get(word.lower().replace("'", "’"))
        if filled is None:
            return found[0]
        return filled[:1].upper() + filled[1:] if word[0].isupper() else filled

    return reworded(content, lambda text: _MARKED.sub(fill, text))


def reworded(content: Content, change: Callable[[str], str]) -> Content:
    """A copy in which every piece of text has been through `change`."""

    def walk(value: object) -> object:
        match value:
            case Enum():
                return value
            case str():
                return change(value)
            case tuple():
                return tuple(map(walk, value))
            case dict():
                return {walk(key): walk(item) for key, item in value.items()}
            case msgspec.Struct():
                return reworded(value, change)
        return value

    fields = msgspec.structs.asdict(content)
    return type(content)(**{name: walk(value) for name, value in fields.items()})


def texts_of(content: msgspec.Struct) -> list[str]:
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    reworded(content, note)
    return found
