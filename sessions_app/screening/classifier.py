"""A linear model that scores what no pattern matched. benchmarks/screening trains it."""

import math
from functools import lru_cache
from itertools import combinations, pairwise, repeat

import msgspec

from sessions_app.screening.reader import Passage

# Whole numbers keep the file small, and the same on every machine.
SCALE = 100
# Too common to say anything as half of a pair.
_FILLERS = frozenset({"aux", "very", "is"})


class Model(msgspec.Struct):
    counts: dict[str, int]  # how many training lines have each word
    weights: dict[str, dict[str, int]]  # by question, then by feature
    biases: dict[str, int]


def word_features(word: str) -> list[str]:
    """The word, and pieces of it, which carry over to its other forms and spellings."""
    if len(word) < 4 or word[0] == "<":
        return [word]
    edged = f"^{word[:20]}$"
    return [word, *(f"#{edged[at : at + 4]}" for at in range(len(edged) - 3))]


def phrase_features(passage: Passage) -> list[str]:
    classes = sorted(set(passage.classes) - _FILLERS)
    return [
        *map(" ".join, pairwise(passage.words)),
        *(f"@{name}" for name in classes),
        *(f"@{name}" for name in passage.classes if name not in _FILLERS),
        *map("+".join, combinations(classes, 2)),
        *map(">".join, pairwise(passage.classes)),
    ]


def damping(passage: Passage) -> float:
    return 1 / math.sqrt(len(passage.words) + 4)


class Question:
    """Above zero, the answer is yes."""

    def __init__(self, model: Model, name: str) -> None:
        self._weights, self._bias = model.weights[name], model.biases[name]
        self._of_word = lru_cache(maxsize=2048)(lambda word: self._sum(word_features(word)))

    def _sum(self, features: list[str]) -> int:
        return sum(map(self._weights.get, features, repeat(0)))

    def score(self, passage: Passage, features: list[str]) -> float:
        total = sum(map(self._of_word, passage.words)) + self._sum(features)
        return (total * damping(passage) + self._bias) / SCALE
