"""Weighs the patterns and the model's scores. One engine serves every screen."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Literal

import msgspec

from sessions_app.screening.classifier import Model, Question, phrase_features
from sessions_app.screening.letters import EDGE
from sessions_app.screening.names import NAME
from sessions_app.screening.reader import WINDOW, Passage, Reader
from sessions_app.screening.rulebook import DATA, Rulebook

MODEL = DATA / "model.json"
# Each passage is another chance of a false alarm, so a long text needs a higher score.
CAUTION = 0.15
# A piece of an unpunctuated text may join the halves of two thoughts.
DOUBT = 0.2


class Finding(msgspec.Struct, frozen=True):
    kind: Literal["safety", "unkind"]
    topic: str


class Engine:
    def __init__(self, rulebook: Rulebook, model: Model) -> None:
        self.reader = Reader(rulebook, model.counts)
        self._safety = Question(model, "safety")
        self._named = Question(model, "named")
        self._unkind = Question(model, "unkind")

    def judge(self, passages: list[Passage]) -> Finding | None:
        labels = [pattern.label for passage in passages for pattern in passage.patterns]
        if topic := _first("safety", labels):
            return Finding("safety", topic)
        if len(passages) > 1 and sum(len(passage.words) for passage in passages) <= WINDOW:
            passages = [*passages, joined(passages)]
        bar = CAUTION * math.log(len(passages) or 1)
        safety = unkind = -math.inf
        for passage in passages:
            features = phrase_features(passage)
            question = self._named if NAME in passage.words else self._unkind
            doubt = 0 if passage.whole else DOUBT
            safety = max(safety, self._safety.score(passage, features) - doubt)
            unkind = max(unkind, question.score(passage, features) - doubt)
        topic = _first("unkind", labels)
        # "Kill yourself" shares its words with a disclosure, so a faint score gives way.
        if safety > bar + (0.4 if topic or unkind > safety else 0):
            return Finding("safety", "distress")
        if topic or unkind > bar:
            return Finding("unkind", topic or "insult")
        return None


def joined(passages: list[Passage]) -> Passage:
    return Passage(
        [EDGE, *(word for passage in passages for word in passage.words[1:])],
        [name for passage in passages for name in passage.classes],
        [pattern for passage in passages for pattern in passage.patterns],
    )


def _first(kind: str, labels: Iterable[str]) -> str | None:
    topics = [label.split()[1] for label in labels if label.startswith(kind)]
    # "This is real" says less than whatever it is said about.
    return min(topics, key=lambda topic: topic in ("real", "swearing"), default=None)


@cache
def shipped() -> Engine:
    return Engine(Rulebook(), msgspec.json.decode(MODEL.read_bytes(), type=Model))
