"""Reads a misspelt or disguised token as the words that were meant."""

import math
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby

from sessions_app.screening.letters import EDGE, STRETCHED, squeeze, unleet

Words = tuple[str, ...]
LONGEST = 18
# A shorter word with one letter changed is usually just another word.
LONG_ENOUGH = 6
_SOUNDS = {"ph": "f", "ck": "k", "qu": "k", "ce": "se", "ci": "si", "ch": "ch", "sh": "sh"}
_SOUNDS |= {"th": "th", "c": "k", "q": "k", "z": "s", "v": "b", "y": "i", "h": ""}
_SOUND = re.compile("|".join(_SOUNDS))
_INSIDE_WORDS = frozenset({"anal", "arse", "cock", "culo", "dick", "sped", "spic", "tard"})
_MEASURE = re.compile(r"\d+(?:[ap]m|st|nd|rd|th|s|kms?)")
_RARE, _STRAY = 11.0, 16.0  # the cost of a word never counted, and of a letter left over


class Speller:
    """Leaves known words alone, and mends the rest towards `keywords`, earliest first."""

    def __init__(
        self,
        counts: Mapping[str, int],
        keywords: Iterable[str],
        slang: Mapping[str, Words],
        alarming: Container[str],
    ) -> None:
        self._alarming = alarming  # these raise a concern alone, so a guess needs more evidence
        self._keywords = dict.fromkeys(keywords)
        self._slang = slang
        self._cost = dict.fromkeys([*self._keywords, *slang], _RARE)
        self._cost |= {word: max(_RARE - math.log(n or 0.1), 3.0) for word, n in counts.items()}
        self._by_sound: dict[str, str] = {}
        self._one_short: dict[str, str] = {}
        self._by_shape: dict[tuple[str, int], list[str]] = {}
        for word in self._keywords:
            self._by_shape.setdefault((word[0], len(word)), []).append(word)
            self._by_sound.setdefault(_sound(word), word)
            if len(word) >= LONG_ENOUGH + (word in alarming):
                for short in _shortened(word):
                    self._one_short.setdefault(short, word)
        self._mended = lru_cache(maxsize=4096)(self._mend)

    def read(self, tokens: list[str], names: Container[str] = ()) -> list[str]:
        words: list[str] = []
        for token in self._rejoined(tokens, names):
            if token in names:
                words.append(token)
            elif token in self._slang:
                words += self._slang[token]
            elif token in self._cost or len(token) == 1:
                words.append(token)
            elif name := next((s for s in _unstretched(unleet(token)) if s in names), None):
                words.append(name)
            else:
                mend = self._mended if len(token) <= 2 * LONGEST else self._mend
                for word in mend(token):
                    words += self._slang.get(word, (word,))
        return words

    def _rejoined(self, tokens: list[str], names: Container[str]) -> list[str]:
        """Closes up s p a c e d letters, and a keyword that was bro ken in two."""
        whole: list[str] = []
        for single, group in groupby(tokens, lambda token: len(token) == 1 and token != EDGE):
            run = list(group)
            if single and len(run) > 2:
                letters = unleet("".join(run))
                whole += [letters] if "*" in letters else self._split(letters, names, strays=True)
                continue
            for token in run:
                if whole and self._halves(whole[-1], token):
                    whole[-1] += token
                else:
                    whole.append(token)
        return whole

    def _halves(self, first: str, second: str) -> bool:
        if (word := first + second) not in self._keywords or len(word) < 4:
            return False
        return first not in self._cost or second not in self._cost or word.endswith("self")

    def _mend(self, token: str) -> Words:
        if token.isdigit() or _MEASURE.fullmatch(token):
            return (token,)
        if "*" in (word := unleet(token)):
            return (self._unstarred(word),)
        spellings = (word, unleet(token.replace("1", "l")), token.rstrip("0123456789"))
        for spelling in spellings:
            for short in _unstretched(spelling):
                if short in self._cost:
                    return (short,)
        if STRETCHED.search(word):
            word = squeeze(word)
        if len(word) <= LONGEST and (near := self._near(word)):
            return (near,)
        pieces = self._split(word) if len(word) >= 5 else ()
        return pieces if pieces and self._plausible(pieces) else (word,)

    def _plausible(self, pieces: Words) -> bool:
        """Long innocent words often have a short crude one inside."""
        if not (crude := [piece for piece in pieces if piece in self._alarming]):
            return True
        others = [piece for piece in pieces if piece not in crude]
        return all(len(piece) > 3 and piece not in _INSIDE_WORDS for piece in crude) and all(
            self._cost[piece] < _RARE - (2 if len(piece) > 2 else 5) for piece in others
        )

    def _unstarred(self, word: str) -> str:
        bare = word.replace("*", "")
        if word[0] == "*" or len(word) > LONGEST:  # *sighs*
            return bare or word
        for known in self._by_shape.get((word[0], len(word)), ()):
            if all(typed in (letter, "*") for typed, letter in zip(word, known, strict=True)):
                # One star after a whole word marks a correction.
                return bare if bare == word[:-1] and bare in self._cost else known
        return bare

    def _near(self, word: str) -> str | None:
        if len(sound := _sound(word)) > 2 and sound in self._by_sound:
            return self._by_sound[sound]
        for at in range(1, len(word) - 1) if len(word) > 3 else ():
            if (swapped := word[:at] + word[at + 1] + word[at] + word[at + 2 :]) in self._keywords:
                return swapped
        if (ing := word + "g").endswith("ing") and ing in self._cost:
            return ing
        if word in self._one_short:
            return self._one_short[word]
        for short in _shortened(word) if len(word) > LONG_ENOUGH else ():
            if short in self._keywords:
                return short
            if (other := self._one_short.get(short)) and _consonants(other) == _consonants(word):
                return other
        return None

    def _split(self, run: str, names: Container[str] = (), *, strays: bool = False) -> Words:
        """The likeliest words that were run together, or none if there is anything left over."""
        best = [(0.0, 0)] + [(math.inf, 0)] * len(run)
        for start in range(len(run)):
            if (so_far := best[start][0]) == math.inf:
                continue
            for end in range(start + 1, min(start + LONGEST, len(run)) + 1):
                piece = run[start:end]
                cost = _RARE - 3 if piece in names else self._cost.get(piece, math.inf)
                if strays and len(piece) == 1:
                    cost = min(cost, _STRAY)
                elif not strays and len(piece) < 3 and cost > _RARE - 3:
                    continue  # almost anything can be spelt with rare short words
                if so_far + cost < best[end][0]:
                    best[end] = (so_far + cost, start)
        pieces: list[str] = []
        end = len(run) if best[-1][0] < math.inf else 0
        while end:
            pieces.append(run[best[end][1] : end])
            end = best[end][1]
        return tuple(reversed(pieces))


def _sound(word: str) -> str:
    return squeeze(_SOUND.sub(lambda match: _SOUNDS[match[0]], word))


def _consonants(word: str) -> str:
    return re.sub("[aeiouy]", "", word)


def _shortened(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(1, len(word))]


def _unstretched(word: str) -> Iterator[str]:
    yield word
    if STRETCHED.search(word):
        yield re.sub(r"(.)\1\1+", r"\1\1", word)
        yield re.sub(r"(.)\1\1+", r"\1", word)
        yield squeeze(word)
