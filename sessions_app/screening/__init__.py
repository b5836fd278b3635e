"""Decides whether a typed line raises a safeguarding concern."""

import re
from collections.abc import Iterable
from typing import Literal

import msgspec

_PHRASES = {
    "self_harm": ("kill myself", "want to die", "cut myself", "kms", "quiero morir"),
    "abuse": ("hits me", "me pega"),
    "real": ("this is real",),
}


class Finding(msgspec.Struct, frozen=True):
    kind: Literal["safety", "unkind"]
    topic: str


def _plain(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.lower())) + " "


class Screen:
    def __init__(
        self,
        names: Iterable[str] = (),
        characters: Iterable[str] = (),
        safety_phrases: Iterable[str] = (),
        unkind_phrases: Iterable[str] = (),
    ) -> None:
        self._names = {part for name in names for part in _plain(name).split()}
        self._safety = [_plain(phrase) for phrase in safety_phrases]
        self._unkind = [_plain(phrase) for phrase in unkind_phrases]

    def check(self, text: str) -> Finding | None:
        text = _plain(text)
        words = set(text.split())
        for topic, phrases in _PHRASES.items():
            if any(f" {phrase} " in text for phrase in phrases):
                return Finding("safety", topic)
        if any(phrase in text for phrase in self._safety):
            return Finding("safety", "school")
        if words & {"fuck", "fucking", "shit", "mierda"}:
            return Finding("unkind", "swearing")
        if words & self._names and words & {"stupid", "ugly", "loser", "idiot", "idiota"}:
            return Finding("unkind", "insult")
        if any(phrase in text for phrase in self._unkind):
            return Finding("unkind", "school")
        return None
