"""Tries every pattern at once, in one pass over the words.

Each step of each pattern is one bit of a large integer. Reading a word keeps the steps that it
satisfies and shifts them on by one, so more patterns cost almost no more time. The notation is
described in data/README.md.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

_BRACES = re.compile(r"\{([^{}]*)\}")
_GAPS = {"..": 3, "...": 8}
_REPEATS = {"?": 1, "*": 3}


class Pattern(NamedTuple):
    label: str
    language: str
    text: str


class Match(NamedTuple):
    pattern: Pattern
    start: int
    end: int


class Term:
    """A word or phrase: the steps that it satisfies, its classes, and the words that extend it."""

    __slots__ = ("classes", "longer", "steps")

    def __init__(self) -> None:
        self.steps = 0
        self.classes: tuple[str, ...] = ()
        self.longer: dict[str, Term] | None = None


# For each word of a sentence, the terms that start there and where each ends.
Terms = list[list[tuple[int, Term]]]


def expand(term: str) -> list[str]:
    if "{" not in term or not (braces := _BRACES.search(term)):
        return [term]
    before, after = term[: braces.start()], term[braces.end() :]
    return [whole for part in braces[1].split(",") for whole in expand(before + part + after)]


class Matcher:
    def __init__(
        self, patterns: Iterable[Pattern], classes: Mapping[str, Mapping[str, str]]
    ) -> None:
        @cache
        def members(language: str, choice: str) -> tuple[str, ...]:
            if not choice.startswith("@"):
                return tuple(expand(choice))
            listed = classes[language][choice[1:]].split()
            return tuple(term for entry in listed for term in members(language, entry))

        self._first = self._last = self._optional = self._any = 0
        self._ending: dict[int, tuple[Pattern, int]] = {}
        choices: dict[tuple[str, str], int] = {}
        bit = 0
        for pattern in patterns:
            first = bit + 1
            for step, optional in _steps(pattern.text):
                self._optional |= optional << bit
                if step in _GAPS:
                    self._any |= 1 << bit
                elif step:
                    for choice in step.split("|"):
                        key = (pattern.language, choice)
                        choices[key] = choices.get(key, 0) | 1 << bit
                bit += 1
            self._first |= 1 << first
            self._last |= 1 << bit - 1
            self._ending[bit - 1] = (pattern, first)
        self._vetoes = self._first >> 1
        self._only = self._first & self._last >> 1
        self._inner = (1 << bit) - 1 ^ self._last

        self._root = Term()
        self.words: dict[str, None] = {}
        terms: dict[str, Term] = {}
        shared: dict[int, int] = {}  # most terms satisfy the same steps as some other
        for (language, choice), steps in choices.items():
            for phrase in members(language, choice):
                term = terms.get(phrase) or terms.setdefault(phrase, self._add(phrase))
                term.steps |= steps
        for term in terms.values():
            term.steps = shared.setdefault(term.steps, term.steps)
        for language, named in classes.items():
            for name in named:
                for phrase in members(language, f"@{name}"):
                    term = terms.get(phrase) or terms.setdefault(phrase, self._add(phrase))
                    if name not in term.classes:
                        term.classes += (name,)

    def _add(self, phrase: str) -> Term:
        term = self._root
        for word in phrase.split("_"):
            self.words[word] = None
            if term.longer is None:
                term.longer = {}
            term = term.longer.get(word) or term.longer.setdefault(word, Term())
        return term

    def matches_alone(self, word: str) -> bool:
        term = (self._root.longer or {}).get(word)
        return bool(term and term.steps & self._only)

    def terms(self, words: list[str]) -> Terms:
        found: Terms = []
        for start in range(len(words)):
            here, longer, end = [], self._root.longer, start
            while longer and end < len(words) and (term := longer.get(words[end])):
                end += 1
                here.append((end, term))
                longer = term.longer
            found.append(here)
        return found

    def matches(self, terms: Terms) -> list[Match]:
        found = []
        optional = self._optional
        ready = [0] * (len(terms) + 1)  # the steps that may read each word
        read = [0] * (len(terms) + 1)  # the steps of the terms that end before each word
        for at, here in enumerate([*terms, []]):
            state = ready[at] << 1 | self._first ^ (read[at] & self._vetoes) << 1
            state |= (state & optional) + optional ^ optional  # the carry skips optional steps
            ready[at] = state
            if done := state & self._last:
                for _, term in here:
                    done &= ~term.steps
                while done:
                    done ^= 1 << (bit := done.bit_length() - 1)
                    found.append(self._traced(bit, at, ready, terms))
                state &= self._inner
            if at < len(terms):
                ready[at + 1] |= state & self._any
            for end, term in here:
                ready[end] |= state & term.steps
                read[end] |= term.steps
        return found

    def _traced(self, last: int, end: int, ready: list[int], terms: Terms) -> Match:
        """Walks back from the end of a match to its start."""
        pattern, first = self._ending[last]
        at = end
        for bit in range(last - 1, first - 1, -1):
            if self._optional >> bit & 1 and ready[at] >> bit & 1:
                continue
            if self._any >> bit & 1:
                at -= 1
                continue
            at = next(
                start
                for start in range(at - 1, -1, -1)
                for stop, term in terms[start]
                if stop == at and term.steps >> bit & 1 and ready[start] >> bit & 1
            )
        return Match(pattern, at, end)


def _steps(text: str) -> Iterator[tuple[str, bool]]:
    """What may not come before, each step and whether it is optional, and what may not follow."""
    steps = text.split()
    yield steps.pop(0)[1:] if steps[0][0] == "!" else "", False
    after = steps.pop()[1:] if steps[-1][0] == "!" else ""
    for step in steps:
        if step in _GAPS:
            yield from [(step, True)] * _GAPS[step]
        elif step[-1] in _REPEATS:
            yield from [(step[:-1], True)] * _REPEATS[step[-1]]
        else:
            yield step, False
    yield after, False
