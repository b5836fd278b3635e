"""Reads a text into passages: their words, word classes, and the patterns that they match."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sessions_app.screening.letters import EDGE
from sessions_app.screening.names import NAME, Capitals, Names
from sessions_app.screening.patterns import Pattern
from sessions_app.screening.rulebook import HARMLESS, Rulebook
from sessions_app.screening.spelling import Speller

IDIOM = "<idiom>"
# Longer sentences are read in overlapping pieces, so that one phrase is not drowned by the rest.
WINDOW = 30
_PRONOUNS = frozenset({"he", "she", "ella"})


class Passage(NamedTuple):
    words: list[str]
    classes: list[str]
    patterns: list[Pattern]
    whole: bool = True


class Reader:
    def __init__(self, rulebook: Rulebook, counts: Mapping[str, int]) -> None:
        self._matcher = rulebook.matcher
        known = {**dict.fromkeys(rulebook.innocent, 0), **counts}
        keywords = [word for word in self._matcher.words if word.isalpha()]
        alarming = {word for word in keywords if self._matcher.matches_alone(word)}
        self.speller = Speller(known, keywords, rulebook.slang, alarming)
        self._everyday = {*rulebook.everyday_names, *keywords}

    def names(self, people: Iterable[str], characters: Iterable[str]) -> Names:
        return Names(people, characters, self._everyday)

    def passages(self, text: str, sentences: list[list[str]], names: Names) -> Iterator[Passage]:
        capitals, named = Capitals(text), False
        for sentence in sentences:
            words = [EDGE, *self.speller.read(sentence, names.spellings), EDGE]
            words = names.marked(words, capitals)
            follows_name, named = named, NAME in words
            if follows_name and words[1] in _PRONOUNS:
                words[1] = NAME
            words, passage = self._read(words)
            if len(words) <= WINDOW:
                yield passage
                continue
            for start in range(0, len(words) - WINDOW // 3, WINDOW // 3):
                piece = words[start : start + 2 * WINDOW // 3]
                classes = [n for t in self._matcher.terms(piece) for _, m in t for n in m.classes]
                yield Passage(piece, classes, [] if start else passage.patterns, whole=False)

    def _read(self, words: list[str]) -> tuple[list[str], Passage]:
        terms = self._matcher.terms(words)
        matches = self._matcher.matches(terms)
        if idioms := [match for match in matches if match.pattern.label.startswith(HARMLESS)]:
            blank = {at for _, start, end in idioms for at in range(start, end)}
            words = [IDIOM if at in blank and w != EDGE else w for at, w in enumerate(words)]
            terms = self._matcher.terms(words)
            matches = self._matcher.matches(terms)
        classes = [name for here in terms for _, term in here for name in term.classes]
        patterns = [m.pattern for m in matches if not m.pattern.label.startswith(HARMLESS)]
        return words, Passage(words, classes, patterns)
