"""Puts a marker in place of each real person's name, and each character's."""

import re
from collections.abc import Container, Iterable

from sessions_app.screening.letters import EDGE, fold, tokens

NAME, CHARACTER = "<name>", "<character>"


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TITLES = _set("mr mrs ms mx miss dr sr sra srta jr aunt uncle")
_NOT_NAMES = _TITLES | _set("de del la las los el al van von der da di the and")
# An everyday word is taken for a name between, or straight after, words like these.
_OPENS = _set(", and but that think because so like honestly lol y pero que porque")
_GOES_ON = _set(
    "is was s smells reeks stinks sucks looks has should needs can you your es eres"
    " esta huele apesta"
    " parece tiene da"
)
_TAKES_NAME = _set("hate hates likes stand mr mrs ms miss odio")
_TAKES_LAST_NAME = _set("up off you yourself ugly stupid fat callate")
_SELF_TALK = re.compile(r" (?:i am|i feel|i look|myself|(?<!que )soy|estoy|me siento|me odio) ")
_CAPITALISED = re.compile(r"(?<=[^\s.!?¿¡\"“] )[^\W\d_a-z][^\W\d_A-Z]+")


class Names:
    def __init__(
        self, people: Iterable[str], characters: Iterable[str], everyday: Container[str]
    ) -> None:
        self._people, self._characters = _parts(people), _parts(characters)
        self._everyday = everyday
        parts = self._people | self._characters
        self._possessives = {f"{part}s" for part in parts if f"{part}s" not in everyday} - parts
        self.spellings = parts | self._possessives

    def marked(self, words: list[str], capitalised: "Capitals") -> list[str]:
        """`words` starts and ends with an edge."""
        if self.spellings.isdisjoint(words):
            return words
        marked: list[str] = []
        for at, word in enumerate(words):
            name = word[:-1] if word in self._possessives else word
            if word not in self.spellings or not (
                name not in self._everyday
                or _placed_as_name(marked[-1], _after(word, name, words[at + 1]))
                or words[at + 1] in self._people
                or word in capitalised
            ):
                marked.append(word)
                continue
            real = name in self._people and not (
                name in self._characters
                and _SELF_TALK.search(" ".join(words[max(at - 12, 0) : at + 12]))
            )
            if marked[-1] != (marker := NAME if real else CHARACTER):  # a full name is one marker
                marked.append(marker)
            if name != word:
                marked.append("s")
        return marked


class Capitals:
    """The words with a capital in mid-sentence. Few lines need them, so they are found late."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words: set[str] | None = None

    def __contains__(self, word: str) -> bool:
        if self._words is None:
            self._words = {fold(found) for found in _CAPITALISED.findall(self._text)}
        return word in self._words


def _after(word: str, name: str, following: str) -> str:
    """The word "hopes" may be "Hope is", unless nothing follows it."""
    return "s" if name != word and following != EDGE else following


def _placed_as_name(before: str, after: str) -> bool:
    return (
        (before in _OPENS and after in _GOES_ON)
        or before in _TAKES_NAME
        or (before == NAME and after in _GOES_ON)
        or (before in _TAKES_LAST_NAME and after == EDGE)
    )


def _parts(names: Iterable[str]) -> set[str]:
    return {part for part in tokens(" ".join(names)) if len(part) > 1} - _NOT_NAMES
